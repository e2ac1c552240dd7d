import { type ModelChoice, runAgent } from '../../ai/agent-loop';
import { McpServers } from '../../ai/mcp/servers';
import type { Permissions } from '../../ai/permissions';
import type { Tool } from '../../ai/tools/tool';
import { Workspace } from '../../ai/workspace';
import { type Agent, toolsOf } from '../../model/agents/agent';
import { cutMiddle, estimateTokens, fenced, type Message, toolTokens } from '../../model/agents/conversation';
import type { ContextPiece } from '../../model/agents/run';
import { BoardError } from '../../model/errors';
import type { Stage } from '../../model/stages';
import { ToolSwitches } from '../../store/tool-switches';
import { toolsFor } from '../agents/agent-tools';
import type { Context } from '../command';
import { type Check, runCheck } from './checks';
import type { RunCheckout } from './run-checkout';
import { runContext } from './run-context';
import type { RunRecorder } from './run-recorder';
import { sendBackTool, tickTool } from './run-tools';

export type RunningContext = Context & { signal: AbortSignal };

export interface Assignment {
  agent: Agent;
  choice: ModelChoice;
  stage: Stage;
  feedback: string | undefined;
  permissions: Permissions;
  /** From the coach. */
  extra: readonly ContextPiece[];
}

/** One agent's work in its checkout: set-up, the model's turns, and verify. */
export class AgentWork {
  /** What a reviewer wants changed. */
  sendBack: string | undefined;
  readonly checks: Partial<Record<Check['name'], Check>> = {};
  /** Calls that needed a permission which nobody was there to give. */
  unapproved = 0;
  private readonly onBranch: Context;

  constructor(
    private readonly context: RunningContext,
    private readonly checkout: RunCheckout,
    private readonly recorder: RunRecorder,
    private readonly assignment: Assignment,
  ) {
    this.onBranch = { ...context, store: checkout.store, history: undefined };
  }

  private async check(name: Check['name']): Promise<Check | undefined> {
    const { context, checkout, recorder } = this;
    // From the user's own checkout, since the agent can change the branch's.
    const command = context.store.settings.read()[name];
    if (!command) return undefined;
    const onStart = (): void => recorder.note({ text: `Running ${name}` });
    const check = await runCheck(context, name, command, {
      root: checkout.git.root,
      owner: checkout.found.task.id,
      permissions: this.assignment.permissions,
      onStart,
    });
    recorder.add(check);
    this.checks[name] = check;
    return check;
  }

  private async tools(workspace: Workspace): Promise<Tool[]> {
    const { agent, stage } = this.assignment;
    const switches = new ToolSwitches(this.context.store.location);
    const names = new Set([...toolsOf(agent)].filter((name) => switches.isOn(name)));
    const { found } = this.checkout;
    const onRequest = (feedback: string): void => {
      this.sendBack = feedback;
    };
    const mcp = names.has('mcp') ? McpServers.of(this.context.store) : undefined;
    await mcp?.started(this.context.signal);
    for (const text of mcp?.problems() ?? []) this.recorder.add({ type: 'notice', text });
    return [
      ...(await toolsFor(this.onBranch, workspace, names)),
      ...[...(mcp?.tools().values() ?? [])].flat(),
      ...(names.has('writeFile') && found.task.criteriaProgress ? [tickTool(this.checkout)] : []),
      ...(stage.kind === 'review' ? [sendBackTool(onRequest)] : []),
    ];
  }

  /** Throws when it fails or is stopped. */
  async run(): Promise<void> {
    const { context, checkout, recorder } = this;
    const { agent, choice, feedback, permissions, extra } = this.assignment;
    const setup = checkout.needsSetup ? await this.check('setup') : undefined;
    if (setup?.outcome === 'failed')
      throw new BoardError('io', `setup failed (${setup.detail}). Its output is in the transcript.`);
    if (setup?.outcome === 'passed') await checkout.noteSetup();

    const workspace = new Workspace(checkout.git.root);
    const { window } = choice.model;
    const [tools, pieces] = await Promise.all([
      this.tools(workspace),
      runContext(context, checkout, workspace, { window, feedback, extra }),
    ]);
    const specs = {
      kind: 'tools',
      text: tools
        .map(({ name, description, schema }) => `${name}: ${description}\n${JSON.stringify(schema)}`)
        .join('\n\n'),
    };
    const sized = (piece: ContextPiece): ContextPiece & { tokens: number } => ({
      ...piece,
      tokens: estimateTokens(piece.text),
    });
    const toolSize = tools.reduce((sum, tool) => sum + toolTokens(tool), 0);
    recorder.add({
      type: 'context',
      pieces: [
        sized({ kind: 'system', path: agent.path ?? undefined, text: agent.prompt }),
        { ...specs, tokens: toolSize },
        ...pieces.map(sized),
      ],
    });
    if (feedback) recorder.add({ type: 'message', message: { role: 'user', content: feedback } });

    let messages: Message[] = [{ role: 'user', content: pieces.map(({ text }) => text).join('\n\n') }];
    const earlier = { input: 0, output: 0 };
    for (let retries = context.store.settings.read().agents.verifyRetries; ; retries--) {
      recorder.note({ text: 'Thinking' });
      const turn = await runAgent({
        choice,
        system: agent.prompt,
        messages,
        tools,
        permissions,
        signal: context.signal,
        onEvent: (event) => {
          const message = event.type === 'message' ? event.message : undefined;
          if (message?.role === 'tool' && message.outcome === 'refused' && message.content.includes('--allow'))
            this.unapproved++;
          if (event.type === 'tool-start') recorder.noteWrites(permissions.hasUnseenWrites);
          const usage = event.type === 'usage' && {
            ...event.usage,
            input: earlier.input + event.usage.input,
            output: earlier.output + event.usage.output,
          };
          recorder.hear(usage ? { type: 'usage', usage } : event);
        },
      });
      if (turn.state !== 'done') {
        if (turn.text) recorder.add({ type: 'message', message: { role: 'assistant', content: turn.text } });
        throw new BoardError('backend', turn.error ?? 'Stopped.');
      }
      const verify = turn.hasActed || toolsOf(agent).has('writeFile') ? await this.check('verify') : undefined;
      if (verify?.outcome !== 'failed') return;
      if (retries === 0) throw new BoardError('io', `verify still fails (${verify.detail}).`);
      const output = fenced(cutMiddle(verify.output, Math.round(window / 2)));
      const complaint: Message = {
        role: 'user',
        content: `The project's check failed with ${verify.detail}:\n\n${fenced(verify.command)}\n\n${output}\n\nFix the cause, then report again.`,
      };
      recorder.add({ type: 'message', message: complaint }, false);
      messages = [...turn.messages, complaint];
      earlier.input += turn.usage.input;
      earlier.output += turn.usage.output;
    }
  }
}
