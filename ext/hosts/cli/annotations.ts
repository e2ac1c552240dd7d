import { relative } from 'node:path';
import type { Problem } from '../../model/task';
import { type BoardLocation, toPosix } from '../../store/location';
import { safeText } from './terminal';

const encode = (text: string, special: RegExp): string => safeText(text).replace(special, encodeURIComponent);

/** GitHub Actions' workflow commands, which put each problem on its line in a pull request. */
export function githubAnnotations(problems: Problem[], location: BoardLocation): string {
  return problems
    .map(({ path, line, severity, code, message }) => {
      const file = toPosix(relative(location.projectRoot, location.absolute(path)));
      return `::${severity} file=${encode(file, /[%\n:,]/g)},line=${line},title=${code}::${encode(message, /[%\n]/g)}`;
    })
    .join('\n');
}
