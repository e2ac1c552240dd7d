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

const workflow = (folder: string): string => `name: Agent Board

on:
  pull_request:
    paths: [${JSON.stringify(`${folder && `${folder.replace(/[*?+[\]!]/g, '\\$&')}/`}**`)}]
  pull_request_target:
    paths: [${JSON.stringify(`${folder && `${folder.replace(/[*?+[\]!]/g, '\\$&')}/`}**`)}]

permissions: {}

concurrency:
  group: agent-board-${expression('github.event_name')}-${expression('github.event.pull_request.number')}
  cancel-in-progress: true

env:
  BOARD: ${JSON.stringify(folder || '.')}

jobs:
  # Sees the pull request's files, with a token that can only read.
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: node ${PROGRAM}/cli.js check --github --dir "$BOARD"

  # May write a comment, for a fork too. So it runs only the base branch's files, and reads the pull request's
  # commits as data. Never check them out or run them in this job.
  comment:
    if: github.event_name == 'pull_request_target'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    env:
      NUMBER: ${expression('github.event.pull_request.number')}
      BASE: ${expression('github.event.pull_request.base.sha')}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Compare the plans
        run: |
          git fetch --no-tags origin "refs/pull/$NUMBER/head"
          node ${PROGRAM}/cli.js diff "$BASE" FETCH_HEAD --markdown --dir "$BOARD" > "$RUNNER_TEMP/plan.md"
      - name: Keep one comment up to date
        env:
          GH_TOKEN: ${expression('github.token')}
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("${COMMENT_MARKER}"))) | .id')
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/\${ids%%[!0-9]*}" --field "body=@$RUNNER_TEMP/plan.md"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/plan.md"
          fi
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
