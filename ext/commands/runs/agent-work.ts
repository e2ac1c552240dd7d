import { join } from 'node:path';
import { type ModelChoice, runAgent, type TurnResult } from '../../ai/agent-loop';
import { McpServers } from '../../ai/mcp/servers';
import type { Permissions } from '../../ai/permissions';
import type { Tool } from '../../ai/tools/tool';
import { Workspace } from '../../ai/workspace';
import { type Agent, toolsOf } from '../../model/agents/agent';
import {
  type AgentEvent,
  cutMiddle,
  estimateTokens,
  fenced,
  type Message,
  toolTokens,
  type Usage,
} from '../../model/agents/conversation';
import type { ContextPiece } from '../../model/agents/run';
import { BoardError } from '../../model/errors';
import type { Stage } from '../../model/stages';
import { ToolSwitches } from '../../store/tool-switches';
import { toolsFor } from '../agents/agent-tools';
import type { Context } from '../command';
import { type Check, runCheck } from './checks';
import type { RunCheckout } from './run-checkout';
import type { CoachedRun } from './run-coach';
import { runContext } from './run-context';
import type { RunRecorder } from './run-recorder';
import { sendBackTool, tickTool, watched } from './run-tools';

export type RunningContext = Context & { signal: AbortSignal };

export interface Assignment {
  agent: Agent;
  choice: ModelChoice;
  stage: Stage;
  feedback: string | undefined;
  permissions: Permissions;
  coached: CoachedRun | undefined;
}

const NUDGES = 2;

/** One agent's work in its checkout: set-up, the model's turns, and verify. */
export class AgentWork {
  /** What a reviewer wants changed. */
  sendBack: string | undefined;
  readonly checks: Partial<Record<Check['name'], Check>> = {};
  /** Calls that needed a permission which nobody was there to give. */
  unapproved = 0;
  private readonly onBranch: Context;
  private readonly mcp: McpServers;
  private usage: Usage = { input: 0, output: 0 };

  constructor(
    private readonly context: RunningContext,
    readonly checkout: RunCheckout,
    readonly recorder: RunRecorder,
    readonly assignment: Assignment,
  ) {
    this.onBranch = { ...context, store: checkout.store, history: undefined };
    this.mcp = new McpServers(context.store, checkout.git.root);
  }

  private async check(name: Check['name']): Promise<Check | undefined> {
    const { context, checkout, recorder } = this;
    // From the user's own checkout, since the agent can change the branch's.
    const command = context.store.settings.read()[name];
    if (!command) return undefined;
    const onStart = (): void => recorder.note({ text: `Running ${name}` });
    const check = await runCheck(context, name, command, {
      root: join(checkout.git.root, checkout.projectFolder),
      owner: checkout.found.task.id,
      permissions: this.assignment.permissions,
      onStart,
    });
    recorder.add(check);
    if (name === 'verify') recorder.note({ verify: check.outcome });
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
    const tools = [
      ...(await toolsFor(this.onBranch, workspace, names)),
      ...(names.has('mcp') ? await this.mcpTools() : []),
      ...(names.has('writeFile') && found.task.criteriaProgress ? [tickTool(this.checkout)] : []),
      ...(stage.kind === 'review' ? [sendBackTool(onRequest)] : []),
    ];
    return tools.map((tool) => watched(tool, this.checkout));
  }

  private async mcpTools(): Promise<Tool[]> {
    const { context, recorder, mcp } = this;
    const { permissions } = this.assignment;
    const note = 'They start in the worktree, which holds code that the agent wrote and nobody has looked at.';
    const denial =
      permissions.hasUnseenWrites &&
      mcp.startsPrograms &&
      (await permissions.denial({ kind: 'shell', title: 'Start the MCP servers', note }, context.signal));
    if (!denial) await mcp.started(context.signal);
    for (const text of denial ? [`The MCP servers were not started. ${note}`] : mcp.problems())
      recorder.add({ type: 'notice', text });
    return denial ? [] : [...mcp.tools().values()].flat();
  }

  /** Throws when it fails or is stopped. */
  async run(): Promise<void> {
    const { changes } = this.checkout;
    if (changes.needsSetup && this.context.store.settings.read().setup)
      await changes.setUp(async () => (await this.check('setup'))?.outcome === 'passed');
    const { setup } = this.checks;
    if (setup?.outcome === 'failed')
      throw new BoardError('io', `setup failed (${setup.detail}). Its output is in the transcript.`);
    await this.mcp.during(async () => this.converse(...(await this.prepare())));
  }

  /** Gathers the tools and the first message, and records exactly those. */
  private async prepare(): Promise<[Tool[], string]> {
    const { context, checkout, recorder } = this;
    const { agent, choice, feedback, coached } = this.assignment;
    const workspace = new Workspace(checkout.git.root);
    const { window } = choice.model;
    const [tools, pieces] = await Promise.all([
      this.tools(workspace),
      runContext(context, checkout, workspace, { window, feedback, extra: coached?.pieces ?? [] }),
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

    return [tools, pieces.map(({ text }) => text).join('\n\n')];
  }

  private async turn(tools: Tool[], messages: Message[]): Promise<TurnResult> {
    const { context, recorder, usage: earlier } = this;
    const { agent, choice, permissions } = this.assignment;
    const onEvent = (event: AgentEvent): void => {
      const message = event.type === 'message' ? event.message : undefined;
      if (message?.role === 'tool' && message.outcome === 'refused' && message.content.includes('--allow'))
        this.unapproved++;
      if (event.type === 'tool-start' && event.acts) recorder.noteAction(permissions.hasUnseenWrites);
      if (event.type === 'usage')
        this.usage = {
          ...event.usage,
          input: earlier.input + event.usage.input,
          output: earlier.output + event.usage.output,
        };
      recorder.hear(event.type === 'usage' ? { type: 'usage', usage: this.usage } : event);
    };
    recorder.note({ text: 'Thinking' });
    const turn = await runAgent({
      choice,
      system: agent.prompt,
      messages,
      tools,
      permissions,
      signal: context.signal,
      onEvent,
    });
    if (turn.state === 'done') return turn;
    if (turn.text) recorder.add({ type: 'message', message: { role: 'assistant', content: turn.text } });
    throw new BoardError('backend', turn.error ?? 'Stopped.');
  }

  /** Sends the agent on while its answer is unfinished or `verify` fails, each a bounded number of times. */
  private async converse(tools: Tool[], first: string): Promise<void> {
    const { agent, choice } = this.assignment;
    const left = { nudges: NUDGES, retries: this.context.store.settings.read().agents.verifyRetries };
    let messages: Message[] = [{ role: 'user', content: first }];
    for (let hasActed = false; ; ) {
      const turn = await this.turn(tools, messages);
      hasActed ||= turn.hasActed;
      let content = 'Your answer was cut off or empty. Go on with the task in shorter steps, then give your report.';
      if (turn.isCut || !(turn.text.trim() || hasActed)) {
        if (left.nudges-- === 0)
          throw new BoardError(
            'backend',
            "The model's answers are cut off or empty. Give it a longer context, or choose another model.",
          );
      } else {
        const verify = hasActed || toolsOf(agent).has('writeFile') ? await this.check('verify') : undefined;
        if (verify?.outcome !== 'failed') return;
        if (left.retries-- === 0) throw new BoardError('io', `verify still fails (${verify.detail}).`);
        const output = fenced(cutMiddle(verify.output, Math.round(choice.model.window / 2)));
        const where = this.checkout.projectFolder && ` in ${this.checkout.projectFolder}`;
        content = `The project's check failed${where} with ${verify.detail}:\n\n${fenced(verify.command)}\n\n${output}\n\nFix the cause, then report again.`;
      }
      this.recorder.add({ type: 'message', message: { role: 'user', content } }, false);
      messages = [
        ...turn.messages.filter((message) => message.role !== 'assistant' || message.content || message.calls),
        { role: 'user', content },
      ];
    }
  }
}
