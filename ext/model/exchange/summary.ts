import { plural } from '../words';
import { FORMATS, type Format, type Skipped } from './item';

export interface ImportResult {
  imported: number;
  skipped: Skipped[];
  format: Format;
  dryRun: boolean;
  /** A dry run gives out no ids. */
  tasks: { id: string | null; source: string; title: string; stage: string }[];
  newStages: string[];
  newSprints: string[];
  warnings: string[];
}

/** What a person should know of an import, the count first. */
export function summaryOf({
  imported,
  skipped,
  format,
  dryRun,
  newStages,
  newSprints,
  warnings,
}: ImportResult): string[] {
  const rest = skipped.length > 0 ? ` and ${dryRun ? 'skip' : 'skipped'} ${skipped.length}` : '';
  return [
    `${dryRun ? 'Would import' : 'Imported'} ${plural(imported, 'task')} from ${FORMATS[format].name}${rest}.`,
    ...(newStages.length > 0 ? [`New stages: ${newStages.join(', ')}.`] : []),
    ...(newSprints.length > 0 ? [`New sprints: ${newSprints.join(', ')}.`] : []),
    ...warnings,
  ];
}

export const skippedLine = ({ source, reason }: Skipped): string => `Skipped ${source}: ${reason}`;
