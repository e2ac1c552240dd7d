import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from './project';
import { cleanEnv } from './scratch';

export const LOGIN_PLAN = {
  title: 'User login',
  goal: 'People can sign in safely',
  tasks: [
    {
      id: 'new-1',
      title: 'Store password hashes',
      description: 'With a slow hash.',
      priority: 'high',
      storyPoints: 3,
      acceptanceCriteria: ['No password is logged'],
      dependsOn: [],
    },
    {
      id: 'new-2',
      title: 'Add the login endpoint',
      description: 'POST /login.',
      priority: 'high',
      storyPoints: 5,
      acceptanceCriteria: ['Returns a JWT', 'Rejects a wrong password'],
      dependsOn: ['new-1'],
    },
    {
      id: 'new-3',
      title: 'Limit login attempts',
      description: 'Five a minute.',
      priority: 'medium',
      storyPoints: 2,
      acceptanceCriteria: ['The sixth gets 429'],
      dependsOn: ['new-2'],
    },
    {
      id: 'new-4',
      title: 'Document the login',
      description: '',
      priority: 'low',
      storyPoints: 1,
      acceptanceCriteria: [],
      dependsOn: ['new-2'],
    },
  ],
};

/** Every file of the board, to show that a refusal changed none. */
export const filesOf = ({ folder }: Project) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );

/** Runs git as an author at this local time, such as `2026-03-02T09:00+13:00`. */
export function gitAt(project: Project, time: string, ...args: string[]) {
  const date = time.replace(/(?<=T\d\d:\d\d)(?!:)/, ':00');
  execFileSync('git', args, { cwd: project.root, env: { ...cleanEnv, GIT_AUTHOR_DATE: date }, stdio: 'pipe' });
}

export function commitAt(project: Project, time: string) {
  project.git('add', '-A');
  gitAt(project, time, 'commit', '--allow-empty', '-m', 'Work');
}
