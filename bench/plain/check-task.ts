import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { featcarve } from '../harness/featcarve.js';
import { some } from '../harness/markdown.js';
import type { StoredTask } from '../harness/stored.js';
import { addGenerated, differences, type Listing, listFiles, unpackSource } from './files.js';
import { type Desk, lastWords, type PytestRun, runPytest, workspaceOf } from './pytest.js';

/** The untouched source, which tasks are held against. */
export interface Untouched {
  files: Listing;
  run: PytestRun;
}

export async function runUntouched(desk: Desk): Promise<Untouched> {
  const workspace = workspaceOf(desk);
  await unpackSource(desk.repository, workspace);
  await addGenerated(desk.repository, workspace);
  const files = await listFiles(workspace);
  const run = await runPytest(desk, []);
  if (run.outcomes.size === 0) throw new Error(`pytest ran nothing on the source: ${lastWords(run)}`);
  return { files, run };
}

export function failures({ outcomes }: PytestRun): string[] {
  return [...outcomes].filter(([, outcome]) => outcome === 'failed').map(([test]) => test);
}

function notPassing(tests: readonly string[], { outcomes }: PytestRun): string[] {
  return tests.filter((test) => outcomes.get(test) !== 'passed');
}

export function problem(what: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${what}: ${some(items)}`];
}

export async function apply(task: StoredTask, patch: string, cwd: string): Promise<void> {
  const { failed, stderr } = await execa('git', ['apply', join(task.folder, patch)], { cwd, reject: false });
  if (failed) throw new Error(`${patch} does not apply: ${stderr}`);
}

/** On a copy, where no test has left files; and in the other order than the one that the tests run in. */
export async function checkRestores(task: StoredTask, workspace: string, source: Listing): Promise<string[]> {
  const copy = `${workspace}-restored`;
  await rm(copy, { recursive: true, force: true });
  await cp(workspace, copy, { recursive: true, verbatimSymlinks: true });
  await apply(task, 'gold.patch', copy);
  await apply(task, 'tests.patch', copy);
  const files = await listFiles(copy);
  const isStatement = (path: string): boolean => /^TASK(\.\d+)?\.md$/.test(path) && !source.has(path);
  const different = differences(files, source).filter((path) => !isStatement(path));
  return problem('differs from the source with both patches', different);
}

async function checkBare(task: StoredTask, desk: Desk, untouched: Untouched): Promise<string[]> {
  const run = await runPytest(desk, []);
  const hidden = new Set(task.hidden_pass_to_pass);
  const visible = task.pass_to_pass.filter((test) => !hidden.has(test));
  const broken = failures(run).filter((test) => untouched.run.outcomes.get(test) !== 'failed');
  // Pytest exits with 1 when tests failed, and with 5 when the cut left none.
  const finished = run.exitCode === 0 || run.exitCode === 1 || run.exitCode === 5;
  return [
    ...problem('the suite does not finish on the workspace', finished ? [] : [lastWords(run)]),
    ...problem('fails on the workspace but not on the source', broken),
    ...problem('pass_to_pass does not pass on the workspace', notPassing(visible, run)),
  ];
}

async function checkHidden(task: StoredTask, desk: Desk): Promise<string[]> {
  const workspace = workspaceOf(desk);
  const hidden = [...task.fail_to_pass, ...task.hidden_pass_to_pass];
  const files = [...new Set(hidden.map((test) => join(workspace, test.replace(/::.*/s, ''))))];

  await apply(task, 'tests.patch', workspace);
  const before = await runPytest(desk, files);
  await apply(task, 'gold.patch', workspace);
  const after = await runPytest(desk, files);
  const tooEarly = task.fail_to_pass.filter((test) => before.outcomes.get(test) === 'passed');
  return [
    ...problem('fail_to_pass passes without gold.patch', tooEarly),
    ...problem('pass_to_pass does not pass with tests.patch', notPassing(task.hidden_pass_to_pass, before)),
    ...problem('does not pass with gold.patch', notPassing(hidden, after)),
  ];
}

/** What is wrong with a task, seen with nothing but `checkout`, `git apply` and pytest. */
export async function checkTask(task: StoredTask, desk: Desk, untouched: Untouched): Promise<string[]> {
  if (task.fail_to_pass.length === 0) return ['fail_to_pass is empty'];
  const workspace = workspaceOf(desk);
  try {
    await rm(workspace, { recursive: true, force: true });
    await featcarve(
      ['checkout', task.id, workspace, '--dataset', join(task.folder, '..', '..')],
      desk.signal,
    );
    return [
      ...(await checkRestores(task, workspace, untouched.files)),
      ...(await checkBare(task, desk, untouched)),
      ...(await checkHidden(task, desk)),
    ];
  } catch (error) {
    desk.signal.throwIfAborted();
    return [error instanceof Error ? error.message : String(error)];
  }
}
