import * as vscode from 'vscode';
import { describeKey } from '../../../model/editing/complete';
import { type Mention, mentionsIn } from '../../../model/editing/mentions';
import { asMarkdownText, taskCard } from '../../../model/editing/task-card';
import { pickTasks } from '../../../model/editing/task-picks';
import type { Task } from '../../../model/task';
import { realPath } from '../../../store/location';
import { boardFilesNaming, filesNaming } from '../../../store/references';
import { boardOf, workspaceFolders } from '../current-board';
import { rangeIn } from '../editors';
import { plainText } from '../plain-text';
import { ALL_FILES, type Documents, type Seen, uriOf } from './documents';
import { rangesInText } from './text-ranges';

const MOST_SYMBOLS = 200;
const SHOW = 'agentBoard.show';

function locationOf({ store, board }: Seen, task: Task): vscode.Location {
  const line = (board.fileOf(task).lines?.[0] ?? 1) - 1;
  return new vscode.Location(uriOf(store, task.path), new vscode.Position(line, 0));
}

function cardOf({ store, board }: Seen, task: Task): vscode.MarkdownString {
  const show = `command:${SHOW}?${encodeURIComponent(JSON.stringify([task.path]))}`;
  const links = `[Open file](<${uriOf(store, task.path)}>) · [Show on board](<${show}>)`;
  const card = new vscode.MarkdownString(`${taskCard(board, task, store.readFile(task.path)?.text ?? '')}\n\n${links}`);
  card.isTrusted = { enabledCommands: [SHOW] };
  return card;
}

async function referencesTo({ store, board }: Seen, task: Task, withOwnId: boolean): Promise<vscode.Location[]> {
  const isMeant = ({ id, field }: Mention): boolean =>
    (withOwnId || field !== 'id') && board.named(id).some(({ path }) => path === task.path);
  const placesIn = (uri: vscode.Uri, text: string, isTask = false): vscode.Location[] =>
    rangesInText(text, mentionsIn(text, isTask).filter(isMeant)).map((range) => new vscode.Location(uri, range));
  // Where git is missing or may not run, the board and the open files are still searched.
  const searches = workspaceFolders()
    .filter((project) => [undefined, store.location.folder].includes(boardOf(project)))
    .map(({ uri }) => filesNaming(uri.fsPath, task).catch(() => []));
  const onBoard = await boardFilesNaming(store, board, task);
  const places = onBoard.flatMap(({ path, text }) => placesIn(uriOf(store, path), text, board.at(path) !== undefined));

  const done = new Set(onBoard.map(({ path }) => store.location.absolute(path)));
  const open = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');
  for (const file of [...open.map(({ uri }) => uri.fsPath), ...(await Promise.all(searches)).flat()]) {
    if (done.size === done.add(realPath(file)).size) continue;
    const uri = vscode.Uri.file(file);
    const text = open.find((document) => document.uri.fsPath === file)?.getText();
    places.push(...placesIn(uri, text ?? new TextDecoder().decode(await vscode.workspace.fs.readFile(uri))));
  }
  return places;
}

export function registerNavigation(documents: Documents): vscode.Disposable {
  const { languages } = vscode;
  return vscode.Disposable.from(
    languages.registerHoverProvider(ALL_FILES, {
      async provideHover(document, position) {
        const found = await documents.taskAt(document, position);
        if (found) return new vscode.Hover(cardOf(found, found.task), rangeIn(document, found.mention));
        const file = documents.fileOf(document);
        const key = file && describeKey(file.kind, file.text, document.offsetAt(position));
        return key && new vscode.Hover(new vscode.MarkdownString(asMarkdownText(key.text)), rangeIn(document, key));
      },
    }),
    languages.registerDefinitionProvider(ALL_FILES, {
      async provideDefinition(document, position) {
        const found = await documents.taskAt(document, position);
        return found?.board.named(found.task.id).map((task): vscode.LocationLink => {
          const { uri, range } = locationOf(found, task);
          return { originSelectionRange: rangeIn(document, found.mention), targetUri: uri, targetRange: range };
        });
      },
    }),
    languages.registerReferenceProvider(ALL_FILES, {
      async provideReferences(document, position, { includeDeclaration }) {
        const found = await documents.taskAt(document, position);
        return found && referencesTo(found, found.task, includeDeclaration);
      },
    }),
    languages.registerWorkspaceSymbolProvider({
      async provideWorkspaceSymbols(query) {
        const seen = await documents.see();
        if (!seen) return [];
        return pickTasks(seen.board, query, MOST_SYMBOLS).map((task) => {
          const place = task.archived ? 'Archive' : seen.board.stageOf(task).name;
          const name = plainText(`${task.id} ${task.title}`);
          return new vscode.SymbolInformation(name, vscode.SymbolKind.Event, plainText(place), locationOf(seen, task));
        });
      },
    }),
  );
}
