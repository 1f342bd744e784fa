import { readFile, writeFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { z } from 'zod';
import { some, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredTask } from '../harness/stored.js';
import { addGenerated, unpackSource } from '../plain/files.js';
import { type Desk, lastWords, timePytest, workspaceOf } from '../plain/pytest.js';
import { buildVenv } from '../plain/venv.js';

const countsSchema = z.object({ examples: z.int(), broken: z.int(), exchanges: z.int() });

type Replayed = z.infer<typeof countsSchema> & { id: string; resolved: boolean };

async function replayTask(task: StoredTask, desk: Desk): Promise<Replayed> {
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
  const counts = join(desk.folder, `${basename(task.folder)}.json`);
  await writeFile(
    job,
    JSON.stringify({ ranges, modules: [...new Set(modules)], statement, tests: task.fail_to_pass, counts }),
  );

  const files = new Set(task.fail_to_pass.map((test) => join(workspace, test.replace(/::.*/s, ''))));
  const run = await timePytest(desk, ['-p', 'bench_replay', `--replay=${job}`, ...files]);
  const resolved = !run.output.includes('beyond the examples');
  if (resolved && run.exitCode !== 0) throw new Error(`${task.id} could not be replayed: ${lastWords(run)}`);
  return { id: task.id, resolved, ...countsSchema.parse(JSON.parse(await readFile(counts, 'utf8'))) };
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
    const tasks: Replayed[] = [];
    for (const task of repository.tasks) tasks.push(await replayTask(task, desk));
    const resolved = tasks.filter((task) => task.resolved).map(({ id }) => id);
    const totals = (['examples', 'broken', 'exchanges'] as const).map((key) =>
      tasks.reduce((sum, task) => sum + task[key], 0),
    );
    rows.push([repository.name, tasks.length, ...totals, resolved.length, some(resolved)]);
    sound &&= resolved.length === 0;
  }
  const header = [
    'Repository',
    'Level-1 tasks',
    'Example inputs',
    'Of those, could not run',
    'Commands and requests',
    'Resolved by replay',
    'Which',
  ];
  return { sound, markdown: [table(header, rows)] };
}
