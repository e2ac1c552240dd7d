import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../ext/model/agents/conversation';
import { splitBlocks } from '../../ext/model/chat/blocks';
import { messagesOf, startOfKeptTurns } from '../../ext/model/chat/history';
import { findMentions, mentionAtEnd, mentionOf } from '../../ext/model/chat/mentions';
import { fileText, fitPieces } from '../../ext/model/chat/pieces';
import { placeCode } from '../../ext/model/chat/place-code';
import { Thread } from '../../ext/model/chat/thread';
import { readMcpServers } from '../../ext/model/mcp-config';

const options = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) };
const paths = (text: string) =>
  findMentions(text)
    .filter((mention) => mention.looksLikePath)
    .map(({ name, lines }) => [name, ...(lines ?? [])].join(' '));

describe('mentions', () => {
  test.each([
    ['See #src/a.ts, #lib/ and @b.py.', ['src/a.ts', 'lib/', 'b.py']],
    ['(#a.ts:10-40) #b.ts:7? #c.ts#L3-L5 #d.ts:4:12', ['a.ts 10 40', 'b.ts 7 7', 'c.ts 3 5', 'd.ts 4 4']],
    [
      '#"my notes.md":1-2 #.\\src\\w.cs #app/(shop)/[id]/page.tsx',
      ['my notes.md 1 2', 'src/w.cs', 'app/(shop)/[id]/page.tsx'],
    ],
    ['mail ana@example.md about #123, #12/#13 and https://x.dev/#a/b.ts', []],
    ['@Component({})\n@app.route("/x")\n@pytest.mark.asyncio\n@functools.wraps(f)\nnpm i @types/node', []],
    ['#!/bin/sh\n#include <a/b.h>\n#[derive(Debug)]\n# Title\ncolor: #fff; go to #/login', []],
    ['`#a.ts`\n```\n#b.ts\n```\n#c.ts\n~~~\n#d.ts', ['c.ts']],
  ])('%j', (text, expected) => expect(paths(text)).toEqual(expected));

  test('any name that is completed reads back', async () => {
    const name = fc
      .string({ unit: fc.constantFrom(..."ab1 .,#@()[]:'é한-"), minLength: 1, maxLength: 12 })
      .map((part) => `s/${part}`);
    await fc.assert(
      fc.property(name, (path) => void expect(findMentions(`see ${mentionOf('#', path)} now`)[0].name).toBe(path)),
      options,
    );
  });

  test('completion starts only at the start of a word outside code', () => {
    expect(mentionAtEnd('see #sr')).toEqual({ sigil: '#', query: 'sr', start: 4 });
    expect([mentionAtEnd('ana@ex'), mentionAtEnd('```\n@Ov'), mentionAtEnd('#a.ts ')]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

test('pieces fit their room, and each one that is cut says so', async () => {
  const text = fc
    .tuple(fc.constantFrom('let a = 1;\n', '한글', 'x', '```\n'), fc.nat(3000))
    .map(([part, times]) => fileText('File', 'a.ts', part.repeat(times)));
  await fc.assert(
    fc.property(fc.array(text, { maxLength: 4 }), fc.integer({ min: 600, max: 5000 }), (texts, room) => {
      const fitted = fitPieces(
        texts.map((one) => ({ id: '', kind: '', label: '', text: one })),
        room,
      );
      expect(estimateTokens(fitted.map((piece) => piece.text).join(''))).toBeLessThanOrEqual(room);
      for (const [at, piece] of fitted.entries())
        expect(piece.text === texts[at]).toBe(!piece.cut && !piece.text.includes('[Cut here'));
    }),
    options,
  );
});

test('a thread cut at any byte reads, and its calls stay paired wherever it is summarised', async () => {
  const turn = fc.nat(2).map((count) => {
    const calls = Array.from({ length: count }, (_, at) => ({ id: `c${at}`, name: 'readFile', arguments: '{}' }));
    const steps = count
      ? [
          { role: 'assistant', content: '', calls },
          ...calls.map(({ id }) => ({ role: 'tool', callId: id, content: 'r' })),
        ]
      : [];
    return [{ role: 'user', content: 'q' }, ...steps, { role: 'assistant', content: 'a' }];
  });
  await fc.assert(
    fc.property(fc.array(turn, { minLength: 1 }), fc.nat(), fc.nat(200), (turns, cut, tokens) => {
      const text = turns
        .flat()
        .map((said, at) => JSON.stringify({ entry: { id: at + 1, parent: at, ...said } }))
        .join('\n');
      const whole = text.slice(0, cut % (text.length + 1));
      const entries = Thread.read(whole).path();
      expect(entries.length).toBeGreaterThanOrEqual(whole.split('\n').length - 1);
      const kept = messagesOf(entries.slice(startOfKeptTurns(entries, tokens, 4)));
      expect(kept[0]?.role ?? 'user').toBe('user');
      expect(kept.flatMap((message) => message.callId ?? [])).toEqual(
        kept.flatMap((message) => message.calls?.map(({ id }) => id) ?? []),
      );
    }),
    options,
  );
});

test('streaming blocks never split a fence or a list', () => {
  expect(splitBlocks('a\n\n- b\n\n- c\n\n```\nd\n\ne\n```\n\nf')).toEqual([
    'a\n\n- b\n\n- c\n\n',
    '```\nd\n\ne\n```\n\n',
    'f',
  ]);
});

describe('applying code', () => {
  const file = '\ufeffclass A {\r\n  one() {\r\n    return 1;\r\n  }\r\n\r\n  two() {}\r\n}\r\n';
  test('replaces the declaration of that name, in the indentation and line ends of the file', () => {
    expect(placeCode(file, 'one(x) {\n  return x;\n}', 'match')).toBe(
      file.replace('one()', 'one(x)').replace('return 1', 'return x'),
    );
  });
  test('else the lines that were asked about, and a diff applies as one', () => {
    expect(placeCode(file, 'return 2;', 'match', [3, 3])).toBe(file.replace('1', '2'));
    expect(placeCode(file, '@@ -3,1 +3,1 @@\n-    return 1;\n+    return 2;', 'match')).toBe(file.replace('1', '2'));
    expect(() => placeCode(file, '@@ -3,1 +3,1 @@\n-nothing\n+b', 'match')).toThrow('does not fit');
    expect(placeCode('a', 'b', 'end')).toBe('a\nb\n');
  });
});

describe('mcp.json', () => {
  test('reads what people paste, and one bad server does not hide another', () => {
    const servers = readMcpServers(
      '\ufeff{ // ours\r\n"servers": {"a": {"command": "npx", "args": ["a b", 2], "env": {"K": "v"},}, "b": {"args": "x"}}}',
    );
    expect(servers).toMatchObject([{ value: 'K=v npx "a b" 2' }, { problem: '"args" has the wrong type.' }]);
    expect(() => readMcpServers('{\n"mcpServers": {\n"a" {}}}')).toThrow('line 3');
  });

  test('two different servers never share the value that is approved', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'a= "'), minLength: 1, maxLength: 3 });
    const server = fc.oneof(
      fc.record({
        command: fc.oneof(word, fc.constant('http://a')),
        args: fc.array(word, { maxLength: 1 }),
        env: fc.dictionary(word, word, { maxKeys: 1 }),
      }),
      fc.record({ url: fc.constant('http://a'), headers: fc.dictionary(word, word, { maxKeys: 1 }) }),
    );
    const seen = new Map();
    for (const one of await fc.sample(server, { seed: options.seed, numRuns: 3000 })) {
      const [{ value, target }] = readMcpServers(JSON.stringify({ mcpServers: { a: one } }));
      expect(seen.get(value) ?? target).toEqual(target);
      seen.set(value, target);
    }
  });
});
