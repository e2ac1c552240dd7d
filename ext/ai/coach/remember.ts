import { readAnswer } from '../../model/coach/code-blocks';
import { componentOfFile, componentsIn, componentsOfFile, exampleIn, usageOf } from '../../model/coach/components';
import { asksToCreate } from '../../model/coach/request';
import type { Component } from '../../model/coach/types';
import { uniqueBy } from '../../model/collections';
import { today } from '../../model/dates';
import { editRecord, newRecord } from '../../model/record-write';
import type { Corpus } from '../../model/retrieval/corpus';
import { baseName, pathsIn } from '../../model/retrieval/links';
import { slug } from '../../model/words';
import { nodeAt, textOf } from '../../model/yaml/nodes';
import { nameFor } from '../../store/location';
import type { MarkdownStateManager } from '../../store/markdown-state-manager';
import { readRecords } from '../../store/records';
import { CodeIndex } from './code-index';
import { Personal, type PersonalNotes } from './personal';

const MOST_PER_ANSWER = 3;
const MOST_AWAITED = 20;

/** All of it belongs to one repository. */
export interface Scope {
  store: MarkdownStateManager;
  index: CodeIndex;
  personal: Personal;
}

type Awaited = PersonalNotes['awaited'][number];

function recorded({ store }: Scope): (Component & { record: string })[] {
  return readRecords(store.location, 'memory').flatMap(({ path: record, fields, body }) => {
    const name = textOf(nodeAt(fields, 'component'));
    const path = name && textOf(nodeAt(fields, 'path'));
    return name && path ? { name, path, record, usage: body.trim() } : [];
  });
}

const exportsIt = (index: CodeIndex, path: string, name: string): boolean =>
  componentsOfFile(path, index.read(path) ?? '').includes(name);

const isStillThere = (index: CodeIndex, corpus: Corpus, name: string, path: string): boolean =>
  corpus.declaring(name, baseName(path)).includes(path) || exportsIt(index, path, name);

const candidatesFor = (corpus: Corpus, name: string): string[] => [
  ...corpus.declaring(name),
  ...['vue', 'svelte', 'astro']
    .flatMap((kind) => corpus.named(`${name}.${kind}`))
    .flatMap((file) => corpus.files[file]?.path ?? []),
];

function findOnDisk(index: CodeIndex, corpus: Corpus, { name, example }: Awaited): Component | undefined {
  const path = candidatesFor(corpus, name).find((path) => exportsIt(index, path, name));
  if (!path) return undefined;
  const usage = `\`${name}\` is in \`${path}\`. Use it like this:\n\n${usageOf(name, path, index.read(path) ?? '', example)}`;
  return { name, path, usage };
}

/** The component that the request asks for, if memory holds it and it still exists. It writes nothing. */
export function recall(scope: Scope, corpus: Corpus, prompt: string): Component | undefined {
  const known: (Awaited & Partial<Component>)[] = [...recorded(scope), ...scope.personal.read().awaited];
  for (const wanted of known.filter(({ name }) => asksToCreate(prompt, name))) {
    const { name, path, usage } = wanted;
    const found =
      path && usage && isStillThere(scope.index, corpus, name, path)
        ? { name, path, usage }
        : findOnDisk(scope.index, corpus, wanted);
    if (found) return found;
  }
  return undefined;
}

/** The components in an answer's code, or those whose file it names. */
export function componentsOfAnswer(text: string): Awaited[] {
  const { blocks, prose } = readAnswer(text);
  const code = blocks.map((block) => block.code).join('');
  const names = [
    ...blocks.flatMap((block) => componentsIn(block.code, block.language)),
    ...(code ? pathsIn(prose).flatMap((path) => componentOfFile(path) ?? []) : []),
  ];
  return names.map((name) => ({ name, example: exampleIn(code, name) }));
}

/** Those that the project did not have before the turn. */
export function awaitComponents(
  { awaited }: PersonalNotes,
  components: Awaited[],
  before: Corpus | undefined,
): Awaited[] {
  const fresh = components
    .slice(0, MOST_AWAITED)
    .filter(({ name }) => before && candidatesFor(before, name).length === 0);
  return uniqueBy([...fresh.slice(0, MOST_PER_ANSWER), ...awaited], ({ name }) => name).slice(0, MOST_AWAITED);
}

/** Brings the board's memory in line with the disk: records what has arrived, follows what has moved, drops what is gone. */
export async function settleMemory(scope: Scope, corpus: Corpus): Promise<void> {
  const { store, index, personal } = scope;
  const known = recorded(scope);
  const arrived = personal.read().awaited.flatMap((wanted) => findOnDisk(index, corpus, wanted) ?? []);
  const lost = known.filter(({ name, path }) => !isStillThere(index, corpus, name, path));
  if (!store.exists || arrived.length + lost.length === 0) return;
  await store.change((transaction) => {
    for (const { name, path, record, usage } of lost) {
      const moved = findOnDisk(index, corpus, { name });
      const withoutExtension = (file: string): string => file.replace(/\.\w+$/, '');
      if (!moved) transaction.write(record, undefined);
      else {
        const body = usage
          .replaceAll(path, moved.path)
          .replaceAll(`${withoutExtension(path)}'`, `${withoutExtension(moved.path)}'`);
        transaction.rewrite(record, (text) => editRecord(text, { set: { path: moved.path }, body: `\n${body}\n` }));
      }
    }
    for (const { name, path, usage } of arrived) {
      const record = `memory/component-${slug(name)}-${nameFor(path).slice(-4)}.md`;
      if (!known.some((other) => other.name === name) && !transaction.exists(record))
        transaction.write(record, newRecord({ kind: 'pattern', component: name, path, created: today() }, usage));
    }
  });
  personal.change(({ awaited }) => ({
    awaited: awaited.filter(({ name }) => !arrived.some((found) => found.name === name)),
  }));
}

/** For a host that sees files being saved. It does nothing unless a component is awaited. */
export async function recordArrivals(store: MarkdownStateManager, user: string | undefined): Promise<void> {
  const personal = await Personal.of(store.location, user);
  const index = CodeIndex.of(store.location);
  if (personal.read().awaited.length > 0) await settleMemory({ store, index, personal }, await index.refresh());
}
