import { prepareTurn } from '../../ext/ai/coach/pipeline';
import { MarkdownStateManager } from '../../ext/store/markdown-state-manager';
import { Project } from '../support/project';
import { writeFiles } from '../support/scratch';

export const REQUEST = 'add a date picker to the booking form';

export const DATE_PICKER = `import { useState } from 'react';
import { parseDay } from './days';

/** Lets a guest pick one day. */
export function DatePicker({ value, onChange }: { value: string; onChange(day: Date): void }) {
  const [error, setError] = useState('');
  const pick = (text: string) => {
    try {
      onChange(parseDay(text));
    } catch {
      setError('That is not a day.');
    }
  };
  return <input type="date" title={error} value={value} onChange={(event) => pick(event.target.value)} />;
}
`;

export const block = (code: string, tag = 'tsx') => `\`\`\`${tag}\n${code.trimEnd()}\n\`\`\`\n`;
export const GOOD = `Put this in src/DatePicker.tsx, and use it in the booking form.\n\n${block(DATE_PICKER)}`;
export const POOR = block('export function DatePicker() {\n  // TODO\n}');

const FILES = {
  '.gitignore': 'build/\n',
  'package.json': '{ "name": "shop", "dependencies": { "react": "19" }, "devDependencies": { "typescript": "5" } }',
  'tsconfig.json': '{}',
  'src/BookingForm.tsx':
    'export function BookingForm({ room }) {\n  return <form name="booking"><input name="guest" /></form>;\n}\n',
  'src/days.ts': 'export function parseDay(text: string): Date {\n  return new Date(text);\n}\n',
  'src/bookings.ts':
    'export async function saveBooking(booking) {\n  await fetch("/bookings", { body: booking });\n}\n',
  'src/rooms.ts': 'export const listRooms = () => fetch("/rooms"); // For the booking page.\n',
  'src/invoice.ts': 'export const invoiceTotal = (lines) => lines.reduce((sum, line) => sum + line.cents, 0);\n',
  'src/mail.ts': 'export const sendMail = (to, text) => fetch("/mail", { body: to + text });\n',
};

/** A small React project with a board, committed. */
export function shop(files: Record<string, string | Buffer> = {}) {
  const project = new Project({});
  writeFiles(project.root, { ...FILES, ...files });
  return project.commitAll('Start');
}

export const prepare = (project: Project, prompt: string, rest = {}) =>
  prepareTurn({ store: new MarkdownStateManager(project.folder), prompt, ...rest });

export const retrieved = async (project: Project, prompt: string) =>
  (await prepare(project, prompt)).pieces.filter(({ kind }) => kind === 'snippet').map(({ path }) => path);
