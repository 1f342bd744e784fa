import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { featcarve } from '../../harness/featcarve.js';
import type { StoredTask } from '../../harness/stored.js';
import { apply, checkRestores, problem } from '../check-task.js';
import type { Listing } from '../files.js';
import { type PlainProject, replaceFiles } from './project.js';
import { type PlainResult, type PlainRun, runPlainly } from './runners.js';

export interface Untouched {
  files: Listing;
  run: PlainRun;
}

const nameOf = ({ file, titles }: PlainResult): string => [file, ...titles].join(' > ');
const namesOf = ({ results }: PlainRun, status: string): string[] =>
  results.filter((each) => each.status === status).map(nameOf);
const fileOf = (id: string): string => id.replace(/::.*/s, '');

/** An id has other marks than its titles do. */
const lettersOf = (text: string): string => text.replace(/[[\]():\s\p{Cc}\p{Cs}]/gu, '');

/**
 * The ids that outnumber the results of their name. An id with a computed title names no result, so it is held
 * against the rest of its file's.
 */
function notAmong(ids: readonly string[], results: readonly PlainResult[], source: PlainRun): string[] {
  const keyOf = ({ file, titles }: PlainResult): string => lettersOf([file, ...titles].join(''));
  const known = new Set(source.results.map(keyOf));
  const left = results.map((result) => ({ key: keyOf(result), file: result.file }));
  function take(isWanted: (each: (typeof left)[number]) => boolean): boolean {
    const place = left.findIndex(isWanted);
    return place >= 0 && left.splice(place, 1).length > 0;
  }
  const tests = ids.map((id) => ({ id, key: lettersOf(id.replace(/\[#\d+\]$/, '')) }));
  const [named, computed] = [
    tests.filter(({ key }) => known.has(key)),
    tests.filter(({ key }) => !known.has(key)),
  ];
  return [
    ...named.filter(({ key }) => !take((each) => each.key === key)),
    ...computed.filter(({ id }) => !take(({ file }) => file === fileOf(id))),
  ].map(({ id }) => id);
}

const passing = ({ results }: PlainRun): PlainResult[] => results.filter(({ status }) => status === 'passed');

async function checkBare(task: StoredTask, project: PlainProject, source: PlainRun): Promise<string[]> {
  const run = await runPlainly(project);
  const [hidden, excused] = [new Set(task.hidden_pass_to_pass), new Set(namesOf(source, 'failed'))];
  const visible = task.pass_to_pass.filter((test) => !hidden.has(test));
  return [
    ...problem('the suite does not run on the workspace', run.results.length > 0 ? [] : [run.lastWords]),
    ...problem('fails on the workspace but not on the source', [
      ...namesOf(run, 'failed').filter((name) => !excused.has(name)),
      ...run.unloaded.filter((file) => !source.unloaded.includes(file)),
    ]),
    ...problem('pass_to_pass does not pass on the workspace', notAmong(visible, passing(run), source)),
  ];
}

async function checkHidden(task: StoredTask, project: PlainProject, source: PlainRun): Promise<string[]> {
  const hidden = [...task.fail_to_pass, ...task.hidden_pass_to_pass];
  const files = [...new Set(hidden.map(fileOf))];
  await apply(task, 'tests.patch', project.folder);
  const before = await runPlainly(project, files);
  await apply(task, 'gold.patch', project.folder);
  const after = await runPlainly(project, files);

  const passedBefore = namesOf(before, 'passed');
  const mended = passing(after).filter((result) => {
    const place = passedBefore.indexOf(nameOf(result));
    return place < 0 || passedBefore.splice(place, 1).length === 0;
  });
  return [
    ...problem('does not pass with gold.patch', notAmong(hidden, passing(after), source)),
    ...problem('fail_to_pass is not mended by gold.patch', notAmong(task.fail_to_pass, mended, source)),
  ];
}

/** What is wrong with a task, seen with nothing but `checkout`, `git apply` and the project's own runner. */
export async function checkTask(
  task: StoredTask,
  project: PlainProject,
  source: Untouched,
): Promise<string[]> {
  if (task.fail_to_pass.length === 0) return ['fail_to_pass is empty'];
  const workspace = `${project.folder}-checkout`;
  try {
    await rm(workspace, { recursive: true, force: true });
    const dataset = join(task.folder, '..', '..');
    await featcarve(['checkout', task.id, workspace, '--dataset', dataset], project.signal);
    await replaceFiles(project, workspace);
    return [
      ...(await checkRestores(task, workspace, source.files)),
      ...(await checkBare(task, project, source.run)),
      ...(await checkHidden(task, project, source.run)),
    ];
  } catch (error) {
    project.signal.throwIfAborted();
    return [error instanceof Error ? error.message : String(error)];
  }
}
