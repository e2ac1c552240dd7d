import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { ProcessTree } from '../process-tree';

const GRACE_MS = 2000;

/** MCP on a program's input and output. The SDK's own transport would end the program but not what it started. */
export class ProgramTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** The end of what it wrote to its error output. */
  said = '';

  constructor(readonly tree: ProcessTree) {}

  async start(): Promise<void> {
    const { child, stop } = this.tree;
    const buffer = new ReadBuffer();
    const note = (text: unknown): void => {
      this.said = (this.said + text).slice(-600);
    };
    const next = (): JSONRPCMessage | null => {
      for (;;) {
        try {
          return buffer.readMessage();
        } catch {
          // Servers print JSON logs among their messages.
        }
      }
    };
    child.stderr.on('data', note);
    child.stdout.on('data', (chunk: Buffer) => {
      try {
        buffer.append(chunk);
      } catch {
        note('\nIt sent a message of over 10 MB.');
        stop();
      }
      for (let message = next(); message; message = next()) this.onmessage?.(message);
    });
    child.on('error', note).on('close', () => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.tree.child.stdin.write(serializeMessage(message));
  }

  /** The end of its input asks a server to finish. */
  async close(): Promise<void> {
    const { child, stop } = this.tree;
    child.stdin.end();
    if (child.exitCode === null && child.signalCode === null)
      await Promise.race([once(child, 'exit'), sleep(GRACE_MS, undefined, { ref: false })]);
    stop();
  }
}
