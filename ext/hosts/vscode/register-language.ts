import { registerCommitInput } from './language/commit-input';
import { registerCompletion } from './language/completion';
import { registerDiagnostics } from './language/diagnostics';
import { Documents } from './language/documents';
import { registerLenses } from './language/lenses';
import { registerNavigation } from './language/navigation';
import { registerNewTasks } from './language/new-task';
import { registerRename } from './language/rename';
import { registerTodoAction } from './language/todo-action';
import type { Palette } from './palette';

/** What makes a task file feel like code. */
export function registerLanguage(palette: Palette): void {
  const documents = new Documents(palette.current);
  registerNewTasks(palette, documents);
  registerCommitInput(palette);
  palette.context.subscriptions.push(
    documents,
    registerDiagnostics(documents),
    registerCompletion(documents),
    registerNavigation(documents),
    registerRename(palette, documents),
    registerLenses(palette, documents),
    registerTodoAction(palette, documents),
  );
}
