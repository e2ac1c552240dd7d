import type { TemplateResult } from 'lit';
import { askHost, surface } from '../host';
import { attempt } from '../state/actions';
import { cards } from '../state/cards';
import { linkButton } from '../ui/controls';

/** A link from a task to a file, such as `../src/a.ts#L2`. It takes an editor, and the host keeps it inside the project. */
export function fileLink(taskPath: string, url: string, content: unknown): TemplateResult | undefined {
  const [, way, line] = /^([^/#:][^#:]*)(?:#L?(\d*).*)?$/.exec(url) ?? [];
  if (!way || surface === 'browser') return undefined;
  const open = async (): Promise<unknown> => {
    const path = `${cards.info?.folder}/${taskPath}/../${decodeURIComponent(way)}`;
    return askHost({ type: 'openSource', path, line: Number(line) });
  };
  return linkButton(content, () => attempt(open()));
}
