import { readFile, writeFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { some, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredTask } from '../harness/stored.js';
import { addGenerated, unpackSource } from '../plain/files.js';
import { type Desk, lastWords, timePytest, workspaceOf } from '../plain/pytest.js';
import { buildVenv } from '../plain/venv.js';

async function isResolvedByReplay(task: StoredTask, desk: Desk): Promise<boolean> {
  const workspace = workspaceOf(desk);
  const ranges: Record<string, number[][]> = {};
  for (const { file, lines } of task.removed) {
    const path = join(workspace, file);
    ranges[path] = [...(ranges[path] ?? []), ...lines];
  }
  const paths = task.removed.flatMap(({ file }) =>
    task.import_roots.map((root) => posix.relative(root, file)),
  );
  const modules = paths
    .filter((path) => !path.startsWith('..') && !path.endsWith('__main__.py'))
    .map((path) => path.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.'));
  const statement = await readFile(join(task.folder, 'specs', 'full.md'), 'utf8');
  const job = join(desk.folder, 'replay.json');
  await writeFile(
    job,
    JSON.stringify({ ranges, modules: [...new Set(modules)], statement, tests: task.fail_to_pass }),
  );

  const files = new Set(task.fail_to_pass.map((test) => join(workspace, test.replace(/::.*/s, ''))));
  const run = await timePytest(desk, ['-p', 'bench_replay', `--replay=${job}`, ...files]);
  if (run.output.includes('beyond the examples')) return false;
  if (run.exitCode !== 0) throw new Error(`${task.id} could not be replayed: ${lastWords(run)}`);
  return true;
}

/** Whether a solution that has only learnt the statement's examples by heart resolves a task. */
export async function replay(bench: Bench): Promise<Findings> {
  const rows = [];
  let sound = true;
  for (const repository of await readRepositories(bench.dataset, bench.repos)) {
    const folder = join(bench.scratch, basename(repository.folder));
    const venv = await buildVenv(
      { repository, minor: pythonMinor(repository), folder: join(folder, 'venv') },
      bench.signal,
    );
    const desk = { repository, venv, folder, signal: bench.signal };
    await unpackSource(repository, workspaceOf(desk));
    await addGenerated(repository, workspaceOf(desk));
    const resolved = [];
    for (const task of repository.tasks) if (await isResolvedByReplay(task, desk)) resolved.push(task.id);
    rows.push([repository.name, repository.tasks.length, resolved.length, some(resolved)]);
    sound &&= resolved.length === 0;
  }
  return { sound, markdown: [table(['Repository', 'Level-1 tasks', 'Resolved by replay', 'Which'], rows)] };
}
