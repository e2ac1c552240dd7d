import { skippedLine, summaryOf } from '../../model/exchange/summary';
import { plural } from '../../model/words';
import type { Presenters } from './present';
import { isTerminal, safeJson, safeLine, safeText, table } from './terminal';

export const PRESENTERS: Presenters = {
  import: (result) => ({
    data:
      result.tasks.length > 0
        ? table(result.tasks, [
            { title: 'ID', text: (task) => task.id ?? '', colour: () => 'cyan' },
            { title: 'SOURCE', text: (task) => task.source, shrink: 4 },
            { title: 'STAGE', text: (task) => task.stage },
            { title: 'TITLE', text: (task) => task.title, shrink: 1 },
          ])
        : undefined,
    note: [...result.skipped.map(skippedLine), ...summaryOf(result)].map(safeLine).join('\n'),
  }),
  export: (result) => {
    if ('tasks' in result) return { data: safeJson(result, 2) };
    const { text, path, exported } = result;
    if (text === undefined) return { note: `Exported ${plural(exported, 'task')} to ${path}.` };
    return { data: (isTerminal ? safeText(text) : text).replace(/\n$/, '') };
  },
};
