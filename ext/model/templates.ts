import { CRITERIA_HEADING } from './body-edit';
import { withEol } from './lines';
import { readRecord } from './record';
import { fieldEntries } from './task-read';
import { blankTask, type KeyFor } from './task-write';
import { fold } from './words';

/** In use until a file of the same name in `templates/` takes their place. */
export const BUILT_IN_TEMPLATES: Readonly<Record<string, string>> = {
  bug: `---
about: Something is broken

labels: [bug]
---

## Steps to reproduce

## Expected

## Actual

${CRITERIA_HEADING}

- [ ] A test fails without the fix
`,
  story: `---
about: Something that a user needs

labels: [story]
---

## Who needs it, and why

## Out of scope

${CRITERIA_HEADING}
`,
};

/** A blank task with a template's body and the keys that are the team's own. Our fields are `add`'s to fill in. */
export function startingText(template: string, keyFor: KeyFor): string {
  const record = readRecord(template);
  const ours = new Set(Object.values(fieldEntries(template, record)));
  const own = (record.frontmatter?.root.entries ?? [])
    .filter((entry) => !ours.has(entry) && !['about', 'name'].includes(fold(entry.key)))
    .map(({ keyStart, value }) => `\n${template.slice(keyStart, value.end)}\n`);
  const blank = blankTask(keyFor);
  const body = template
    .slice(record.bodyStart)
    .replace(/^\s*[\r\n]/, '')
    .trimEnd();
  const { frontmatterEnd } = readRecord(blank);
  const rest = body ? `---\n\n${body}\n` : blank.slice(frontmatterEnd);
  return withEol(blank.slice(0, frontmatterEnd) + own.join('') + rest, '\n');
}
