import { relative } from 'node:path';
import { BoardError } from '../../model/errors';
import { findSources } from '../../store/import-source';
import type { BoardLocation } from '../../store/location';

/** Where the project keeps another tool's tasks, the refusal for a missing board says how to use those. */
export function withExistingTasks(error: BoardError, location: BoardLocation): BoardError {
  const [source] = findSources(location.projectRoot, location);
  if (source === undefined) return error;
  const path = relative(process.cwd(), source) || '.';
  const inPlace = /(backlog|kanban)$/i.test(source) ? `Use it in place with --dir ${path}, or copy` : 'Copy';
  return new BoardError(
    error.code,
    `${error.message}\nThis project has tasks in ${path}. ${inPlace} them with "agent-board import ${path}".`,
  );
}
