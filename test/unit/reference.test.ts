import { expect, test } from 'vitest';
import { COMMAND_NAMES, loadCommand } from '../../ext/commands/table';
import { parametersOf, parseInvocation } from '../../ext/hosts/cli/arguments';
import { parameterRows, usageOf } from '../../ext/hosts/cli/help';
import { allSubcommands, commandNameOf } from '../../ext/hosts/cli/subcommands';
import { uniqueBy } from '../../ext/model/collections';

const table = (heads: string[], rows: string[][]) =>
  rows.length === 0
    ? []
    : [[heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')];

test('the command line reference is current', async () => {
  const sections = uniqueBy([...(await allSubcommands())], ([name]) => commandNameOf(name) ?? name).flatMap(
    ([name, signature]) => [
      `## ${usageOf(name, signature)}`,
      `${signature.summary}.`,
      ...table(
        ['Argument', 'Meaning'],
        parameterRows(signature).map(([typed, meaning]) => [`\`${typed}\``, meaning]),
      ),
      `\`\`\`sh\n${signature.cli.examples.map((example) => `agent-board ${example}`).join('\n')}\n\`\`\``,
    ],
  );
  const intro = [
    '# Command line',
    '<!-- Generated from the command table by `npm test -- -u`. -->',
    'Every command takes `--json` and `--dir PATH`, which is a board folder or a project that has a `.tasks`. The default is the nearest `.tasks` upward. Data goes to stdout and messages to stderr. The exit status is 0 when done, 1 when refused or failed, and 2 for wrong usage. Without a terminal nothing prompts.',
  ];
  await expect(`${[...intro, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/cli.md');
});

test('the message reference is current', async () => {
  const rows = await Promise.all(
    COMMAND_NAMES.map(async (name) => {
      const command = await loadCommand(name);
      const fields = parametersOf(command).map(
        ({ field, type, isOptional }) => `\`${field}${type === 'list' ? '[]' : ''}${isOptional ? '?' : ''}\``,
      );
      return [`\`${name}\``, command.effect, fields.join(' '), command.summary];
    }),
  );
  const intro = [
    '# Messages',
    '<!-- Generated from the command table by `npm test -- -u`. -->',
    "The page, `agent-board call` and the VS Code command `agentBoard.call` take the same messages: an object with a `type` and that type's fields. A field means what the [option](cli.md) of that name does. `[]` marks a list and `?` an optional field. Whatever a message creates comes back with its `id`. `move`, `edit`, `archive` and `restore` also take a list of ids, and then answer with a list.",
    `\`\`\`sh\nagent-board call '{"type": "addDetailedTask", "title": "Limit logins", "storyPoints": 3}'\n\`\`\``,
  ];
  await expect(
    `${[...intro, ...table(['Type', 'Effect', 'Fields', 'Does'], rows)].join('\n\n')}\n`,
  ).toMatchFileSnapshot('../../docs/messages.md');
});

test('every example in the help is valid usage', async () => {
  for (const [name, signature] of await allSubcommands()) {
    for (const example of signature.cli.examples) {
      const words = example.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
      // A command may have several names, and its examples use any of them.
      const typed = words.splice(0, commandNameOf(words.slice(0, 2).join(' ')) ? 2 : 1).join(' ');
      expect([commandNameOf(typed) ?? typed, parseInvocation(name, signature, words).help]).toEqual([
        commandNameOf(name) ?? name,
        undefined,
      ]);
    }
  }
});
