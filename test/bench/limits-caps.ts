import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, ftruncateSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { CLI, type Project } from '../support/project';
import { cleanEnv } from '../support/scratch';

/** What the processes of the present case took. */
export const taken: { ms: number; cpuMs: number; megabytes: number }[] = [];

const TELL_USAGE =
  'data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,JSON.stringify(process.resourceUsage())))';

export interface Caps {
  heap?: number;
  seconds?: number;
  env?: object;
  input?: string;
  /** Its input stays open until it has printed this. */
  until?: RegExp;
}

/** Runs Node with a capped heap and time, and gives what it printed, which must match. */
export async function cappedNode(cwd: string, args: string[], expected: RegExp, caps: Caps = {}) {
  const { heap = 256, seconds = 10, env, input, until } = caps;
  const start = performance.now();
  const child = spawn(process.execPath, [`--max-old-space-size=${heap}`, '--import', TELL_USAGE, ...args], {
    cwd,
    env: { ...cleanEnv, ...env },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    timeout: seconds * 1000 * Number(process.env.PATIENCE ?? 1),
    killSignal: 'SIGKILL',
  });
  child.stdin.on('error', () => {}).write(input ?? '');
  if (!until) child.stdin.end();
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    stdout += chunk;
    if (until?.test(stdout)) child.stdin.end();
  });
  const [[status], stderr, usage] = await Promise.all([once(child, 'close'), ...child.stdio.slice(2).map(text)]);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage || '{}');
  taken.push({ ms: performance.now() - start, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 });
  const printed = stdout + stderr;
  const isRight = status !== null && expected.test(printed) && !/call stack|Invalid string length/.test(stderr);
  const command = args.filter((arg) => arg !== CLI).join(' ');
  assert.ok(isRight, `"${command.slice(0, 80)}" ended with ${status ?? 'the cap'}: ${printed.slice(-300)}`);
  return printed;
}

export const capped = (project: Project, args: string[], expected: RegExp, caps?: Caps) =>
  cappedNode(project.root, [CLI, ...args], expected, caps);

export const cappedCall = (project: Project, message: object, expected: RegExp, caps?: Caps) =>
  capped(project, ['call', '-'], expected, { ...caps, input: JSON.stringify(message) });

export const filled = (unit: string, length: number) => unit.repeat(Math.floor(length / unit.length));

export const numbered = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

/** A file of 4 GB that takes no room. */
export function makeHuge(file: string) {
  const handle = openSync(file, 'w');
  ftruncateSync(handle, 2 ** 32);
  closeSync(handle);
}
