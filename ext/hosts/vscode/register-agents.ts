import * as vscode from 'vscode';
import { isLive } from '../../model/agents/run';
import { BoardError } from '../../model/errors';
import { plural } from '../../model/words';
import type { Activity } from '../session/activity';
import { inEditorWords } from '../session/advice';
import type { OpenQuestion } from '../session/protocol';
import { keyName, serverAddress } from './ai-settings';
import type { Palette } from './palette';
import { plainText } from './plain-text';

async function showTask({ views, current }: Palette, id: string | undefined): Promise<void> {
  const path = id === undefined ? undefined : (await current.board.store.read()).find(id)?.path;
  await views.follow(path ? { kind: 'intent', action: 'show', path } : { kind: 'intent', action: 'reveal' });
}

/** With no page in sight, a question or the end of a run would go unnoticed. */
function announce(palette: Palette, activity: Activity): void {
  const tell = async (text: string, button: string, id: string | undefined): Promise<void> => {
    if (!(await vscode.window.showInformationMessage(plainText(text), button))) return;
    if (!palette.current.shows(activity)) palette.current.switchTo(activity.store.location.projectRoot);
    await showTask(palette, id);
  };
  const ask = async ({ key, kind, title, detail, note, owner }: OpenQuestion): Promise<void> => {
    if (kind !== 'trust') return tell(`An agent asks: ${title}`, 'Review', owner);
    const options = { modal: true, detail: [detail, note].filter(Boolean).join('\n\n') };
    activity.answer(key, {
      decision: (await vscode.window.showWarningMessage(title, options, 'Approve')) ? 'once' : 'reject',
    });
  };
  let before = activity.state;
  activity.listen((message) => {
    if (message.kind !== 'activity') return;
    const [old, now] = [before, message.state];
    before = now;
    const isShown = palette.current.shows(activity);
    if (isShown) palette.views.setBadge(now.questions.length);
    if (isShown && palette.views.isInSight) return;
    for (const question of now.questions) if (!old.questions.includes(question)) void ask(question);
    for (const run of now.runs) {
      const hasEnded = !isLive(run) && old.runs.some((earlier) => earlier.id === run.id && isLive(earlier));
      if (hasEnded) void tell(`${run.id} (${run.state}): ${run.text.split('\n')[0]}`, 'Show', run.id);
    }
  });
}

async function runReady(palette: Palette): Promise<void> {
  const { waiting } = await palette.call('runReady', { dryRun: true });
  if (waiting.length === 0) throw new BoardError('not-found', 'No task is ready.');
  const detail = `${waiting
    .slice(0, 20)
    .map(({ id }) => id)
    .join(', ')}. Each gets its own branch and worktree. One that depends on another starts when you merge that one.`;
  if (
    !(await vscode.window.showInformationMessage(
      `Run ${plural(waiting.length, 'task')}?`,
      { modal: true, detail },
      'Run',
    ))
  )
    return;
  await palette.views.follow({ kind: 'intent', action: 'screen', screen: 'board' });
  await palette.current.board.run({ type: 'runReady' });
}

async function setApiKey({ context: { secrets } }: Palette): Promise<void> {
  const prompt = plainText(
    `The key for ${serverAddress()}. It is kept in VS Code's secret storage. Leave it empty to remove it.`,
  );
  const key = (await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true }))?.trim();
  if (key !== undefined) await (key ? secrets.store(keyName(), key) : secrets.delete(keyName()));
}

export function registerAgents(palette: Palette): void {
  const { current, views, context } = palette;
  const followed = new Set<Activity>();
  context.subscriptions.push(
    current.onOpen(({ activity }) => {
      views.setBadge(activity.state.questions.length);
      if (followed.size < followed.add(activity).size) announce(palette, activity);
    }),
  );
  palette.register('run', async (path?: unknown) => {
    const task =
      typeof path === 'string'
        ? await palette.call('show', { id: path })
        : await palette.pickTask('Run a task', await palette.call('list', { filter: 'is:open' }));
    if (!task) return;
    await views.follow({ kind: 'intent', action: 'show', path: task.path });
    await current.board.run({ type: 'run', id: task.path });
  });
  palette.register('runReady', () => runReady(palette));
  palette.register('stop', async (id?: unknown) => {
    if (typeof id === 'string') return void (await palette.call('stop', { id }));
    const items = (await palette.call('runs', {}))
      .filter((run) => isLive(run) || run.state === 'waiting')
      .map(({ id, title }) => ({ id, label: plainText(`${id} ${title}`) }));
    if (items.length === 0) throw new BoardError('not-found', 'No agent is running.');
    const run = await vscode.window.showQuickPick(items, { placeHolder: 'Stop a run' });
    if (run) await palette.call('stop', { id: run.id });
  });
  palette.register('agents', () => views.follow({ kind: 'intent', action: 'screen', screen: 'agents' }));
  palette.register('doctor', async () => {
    const icons = { ok: '$(pass)', off: '$(circle-large)', problem: '$(error)' };
    const items = palette.call('doctor', {}).then(({ findings }) =>
      findings.map(({ name, status, message }) => ({
        label: `${icons[status]} ${name}`,
        detail: plainText(inEditorWords(message)),
      })),
    );
    if (
      await vscode.window.showQuickPick(items, {
        placeHolder: 'Git, the board and the backends. Pick one to read it in full',
      })
    )
      await views.follow({ kind: 'intent', action: 'screen', screen: 'agents' });
  });
  palette.register('setApiKey', () => setApiKey(palette));
}
