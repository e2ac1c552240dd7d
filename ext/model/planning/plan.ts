import { newRecord } from '../record-write';
import { FieldReader, type RecordFile } from './fields';
import type { Group } from './groups';

export interface Plan extends Group {
  /** The same as `name`. */
  title: string;
  /** The text below the frontmatter. */
  notes: string;
}

export function readPlan(file: RecordFile): Plan {
  const group = new FieldReader(file).group();
  return { ...group, title: group.name, notes: file.problem ? '' : file.body.trim() };
}

export const blankPlan = (): string => newRecord({ title: null, goal: null, order: null }, '');
