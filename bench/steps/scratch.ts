import { rm, writeFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { tell } from '../../cli/terminal/print.js';
import { featcarve } from '../harness/featcarve.js';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository, type StoredTask } from '../harness/stored.js';
import { apply } from '../plain/check-task.js';
import { listFiles } from '../plain/files.js';
import { type Desk, runPytest, workspaceOf } from '../plain/pytest.js';
import { buildVenv } from '../plain/venv.js';

/** The name under which the repository's own code is imported. */
function packageOf({ tasks, environment }: StoredRepository): string {
  const paths = environment.import_roots.map((root) =>
    posix.relative(root, tasks[0]?.removed[0]?.file ?? ''),
  );
  const [shortest = ''] = paths.filter((path) => !path.startsWith('..')).sort((a, b) => a.length - b.length);
  return shortest.replace(/\/.*|\.py$/, '');
}

async function checkTask(task: StoredTask, desk: Desk, original: string): Promise<string[]> {
  const workspace = workspaceOf(desk);
  const passing = async (): Promise<number> => {
    const { outcomes } = await runPytest(desk, []);
    return task.fail_to_pass.filter((test) => outcomes.get(test) === 'passed').length;
  };
  await rm(workspace, { recursive: true, force: true });
  await featcarve(['checkout', task.id, workspace, '--dataset', join(task.folder, '..', '..')], desk.signal);
  const isEmpty = [...(await listFiles(workspace)).keys()].join() === 'TASK.md';
  await apply(task, 'tests.patch', workspace);
  const empty = await passing();
  await apply(task, 'gold.patch', workspace);
  const reference = await passing();

  for (const file of (await listFiles(join(workspace, 'agent_code'))).keys()) {
    const module = `${original}/${file}`.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
    if (file.endsWith('.py'))
      await writeFile(join(workspace, 'agent_code', file), `from ${module} import *\n`);
  }
  const borrowed = await passing();
  return [
    ...(isEmpty ? [] : ['the workspace is not empty']),
    ...(empty > 0 ? [`${empty} tests pass on the empty workspace`] : []),
    ...(reference < task.fail_to_pass.length ? [`only ${reference} tests pass with the reference`] : []),
    ...(borrowed > 0 ? [`${borrowed} tests pass by importing ${original}`] : []),
  ];
}

/** Checks every level-2 task in a new virtual environment, with none of the code that made it. */
export async function scratch(bench: Bench): Promise<Findings> {
  const rows = [];
  const wrong: string[][] = [];
  for (const stored of await readRepositories(bench.dataset, bench.repos)) {
    if (stored.fromScratch.length === 0) continue;
    const environment = {
      ...stored.environment,
      import_roots: ['.'],
      pytest: { cwd: '.', paths: [], args: [] },
    };
    const repository = { ...stored, environment };
    const folder = join(bench.scratch, basename(stored.folder));
    const venv = await buildVenv(
      { repository, minor: pythonMinor(stored), folder: join(folder, 'venv') },
      bench.signal,
    );
    let confirmed = 0;
    for (const task of stored.fromScratch) {
      const problems = await checkTask(
        task,
        { repository, venv, folder, signal: bench.signal },
        packageOf(stored),
      );
      tell(`scratch ${task.id}: ${problems.join('; ') || 'confirmed'}`);
      wrong.push(...problems.map((problem) => [task.id, problem]));
      if (problems.length === 0) confirmed++;
    }
    rows.push([stored.name, stored.fromScratch.length, confirmed]);
  }
  if (rows.length === 0) throw new Error('The dataset has no level-2 task.');
  return {
    sound: wrong.length === 0,
    markdown: [
      'Confirmed: no test passes on the empty workspace or by importing the original package, and all pass with the reference.',
      table(['Repository', 'Level-2 tasks', 'Confirmed'], rows),
      table(['Task', 'Problem'], wrong),
    ],
  };
}
