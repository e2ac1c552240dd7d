import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BoardError } from '../../model/errors';
import { COMMENT_MARKER } from '../../model/plan/markdown';
import { writeAtomically } from '../../store/files';
import { isInside, realPath } from '../../store/location';
import { copyProgram } from '../../store/program-copy';
import type { BoardRepository } from '../../store/versions/board-repository';

const WORKFLOW = '.github/workflows/agent-board.yml';
const PROGRAM = '.github/agent-board';

const expression = (text: string): string => `\${{ ${text} }}`;

/** Not `pull_request_target`, which could comment on a fork's too: GitHub blocks that event in public repositories. */
const workflow = (folder: string): string => `name: Agent Board

on:
  pull_request:
    paths: [${JSON.stringify(`${folder && `${folder.replace(/[*?+[\]!]/g, '\\$&')}/`}**`)}]

permissions: {}

concurrency:
  group: agent-board-${expression('github.event.pull_request.number')}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    # For a pull request from a fork, GitHub gives a token that can only read.
    permissions:
      contents: read
      pull-requests: write
    env:
      BOARD: ${JSON.stringify(folder || '.')}
    steps:
      # GitHub's trial merge, and its parents. The first is the base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false
      - name: Compare the plans
        run: |
          node ${PROGRAM}/cli.js diff HEAD^1 HEAD --markdown --dir "$BOARD" > "$RUNNER_TEMP/plan.md"
          cat "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
      - name: Keep one comment up to date
        if: github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${expression('github.token')}
          NUMBER: ${expression('github.event.pull_request.number')}
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("${COMMENT_MARKER}"))) | .id')
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/\${ids%%[!0-9]*}" --field "body=@$RUNNER_TEMP/plan.md"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/plan.md"
          fi
      - name: Check the board
        if: ${expression('!cancelled()')}
        run: node ${PROGRAM}/cli.js check --github --dir "$BOARD"
`;

/** Writes the workflow unless there is one, and a copy of the CLI for it, so that no run depends on a registry. */
export function addWorkflow({ git, folder }: BoardRepository, programFolder: string): string[] {
  const [file, program] = [join(git.root, WORKFLOW), join(git.root, PROGRAM)];
  if (![file, join(program, 'lib')].every((path) => isInside(join(git.root, '.github'), realPath(path))))
    throw new BoardError('io', '.github holds a link that leads elsewhere, so nothing was written.');
  if (folder.includes('${{'))
    throw new BoardError('invalid', 'GitHub would read the name of the board folder as an expression. Rename it.');
  const isNew = !existsSync(file);
  if (isNew) writeAtomically(file, workflow(folder));
  copyProgram(programFolder, program, 'quick');
  writeAtomically(join(program, '.gitattributes'), '* linguist-generated -diff\n');
  writeAtomically(join(program, '.gitignore'), "# A project's own rules often ignore lib/.\n!*\n");
  return [...(isNew ? [WORKFLOW] : []), PROGRAM];
}
