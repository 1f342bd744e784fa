import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Task } from '../../dataset/schema/task.js';
import { type CliOptions, cli, cliJson, newFolder } from './cli.js';
import { runGit } from './git-fixtures.js';

/** A level-1 task, with its dataset and the git repository that it came from. */
export interface Subject {
  repo: string;
  dataset: string;
  task: Task;
}

export interface SoundnessOptions extends CliOptions {
  /** For a suite that plain pytest cannot run as it is. */
  pytestArgs?: readonly string[];
}

export async function checkOut({ dataset, task }: Omit<Subject, 'repo'>): Promise<string> {
  const workspace = join(newFolder(), 'workspace');
  await cliJson(['checkout', task.id, workspace, '--dataset', dataset]);
  return workspace;
}

export function applyPatch({ dataset, task }: Subject, workspace: string, name: 'gold' | 'tests'): void {
  runGit(workspace, 'apply', join(dataset, 'tasks', task.id, `${name}.patch`));
}

/** The tests that pass under plain pytest, which has none of our plugins and settings. */
export async function passingTests(
  { dataset, task }: Subject,
  workspace: string,
  { pytestArgs = [], ...options }: SoundnessOptions = {},
): Promise<string[]> {
  const pytest = ['python', '-m', 'pytest', '-rpf', '--tb=no', '--continue-on-collection-errors'];
  const { stdout, stderr } = await cli(
    ['exec', task.id, '--dataset', dataset, '--workspace', workspace, '--', ...pytest, ...pytestArgs],
    options,
  );
  expect(stdout, `pytest did not run to its end:\n${stderr}`).toMatch(/ in \d+\.\d+s/);
  const listed = (pattern: RegExp) => [...stdout.matchAll(pattern)].map(([, test = '']) => test);
  // pytest calls a unittest method passed when only its subtests failed.
  const failedInPart = listed(/^SUBFAILED.*? (\S+::\S+)/gm);
  return listed(/^PASSED (.*)/gm).filter((test) => !failedInPart.includes(test));
}

/** Confirms a task with `checkout`, git and plain pytest alone, so that it shares no judgement with the gates. */
export async function expectSound(subject: Subject, options?: SoundnessOptions): Promise<void> {
  const { fail_to_pass, pass_to_pass, hidden_pass_to_pass } = subject.task;
  const workspace = await checkOut(subject);
  expect(runGit(workspace, 'status', '--porcelain')).toBe('');
  const goldFirst = join(newFolder(), 'workspace');
  cpSync(workspace, goldFirst, { recursive: true, verbatimSymlinks: true });

  const visible = pass_to_pass.filter((test) => !hidden_pass_to_pass.includes(test));
  expect(await passingTests(subject, workspace, options)).toEqual(expect.arrayContaining(visible));

  applyPatch(subject, workspace, 'tests');
  const unsolved = await passingTests(subject, workspace, options);
  expect(fail_to_pass).not.toEqual([]);
  expect(fail_to_pass.filter((test) => unsolved.includes(test))).toEqual([]);
  expect(unsolved).toEqual(expect.arrayContaining(hidden_pass_to_pass));

  applyPatch(subject, workspace, 'gold');
  const solved = await passingTests(subject, workspace, options);
  expect(solved).toEqual(expect.arrayContaining([...fail_to_pass, ...pass_to_pass]));

  applyPatch(subject, goldFirst, 'gold');
  applyPatch(subject, goldFirst, 'tests');
  for (const restored of [workspace, goldFirst]) expect(blobsOf(restored)).toEqual(committedBlobs(subject));
}

function blobsOf(workspace: string): string[] {
  // Forced, because the source may track a file that it also ignores.
  runGit(workspace, 'add', '--all', '--force', '--', '.', ':!TASK.md', ':!*.so');
  return listBlobs(workspace, runGit(workspace, 'write-tree'));
}

function committedBlobs({ repo, task }: Subject): string[] {
  return listBlobs(repo, task.repo.commit);
}

/** The mode, hash and path of each file. */
function listBlobs(repository: string, tree: string): string[] {
  return runGit(repository, 'ls-tree', '-r', tree)
    .split('\n')
    .filter((line) => line.includes(' blob '));
}
