import { join } from 'node:path';
import { z } from 'zod';
import { sum } from '../../base/collections.js';
import { configured, install } from '../harness/configured.js';
import { extractMetered, featcarve, reachOf } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories } from '../harness/stored.js';
import { plainRun } from '../plain/plain-run.js';
import { FEATUREBENCH_LINES } from './size.js';
import { NARROW } from './speed.js';

const TASKS = 5;

const reportSchema = z.object({ results: z.array(z.object({ status: z.string() })) });

interface Measured {
  isSound: boolean;
  tasks: Row;
  cost: Row;
}

async function measure(request: object, folder: string, bench: Bench): Promise<Measured> {
  const out = join(folder, 'dataset');
  const few = await extractMetered([request], ['--out', out, '--force'], { ...bench, maxTasks: TASKS });
  const longFlags = ['--out', out, '--min-lines', String(FEATUREBENCH_LINES)];
  const long = await extractMetered([request], longFlags, { ...bench, maxTasks: 1 });
  const [[done], [repository]] = [few.done, await readRepositories(out, [])];
  if (!done || !repository) throw new Error('It gave no task.');
  const plain = await plainRun(repository, { ...bench, repeats: 1 });

  const grading = ['--dataset', out, '--out', join(folder, 'run'), '--runtime', 'local'];
  const { results } = reportSchema.parse(await featcarve(['eval', '-p', 'gold', ...grading], bench.signal));
  const resolved = results.filter(({ status }) => status === 'resolved').length;
  const sizes = repository.tasks.map(({ size }) => size).sort((a, b) => b.lines - a.lines);
  const mean = (key: 'lines' | 'files'): number => sum(sizes.map((size) => size[key])) / sizes.length;
  return {
    isSound: resolved === results.length,
    tasks: [
      ...[done.repo, done.commit.slice(0, 8), done.tests.stable, `${resolved} of ${results.length}`],
      `${mean('lines').toFixed(0)} in ${mean('files').toFixed(1)}`,
      `${sizes[0]?.lines} in ${sizes[0]?.files}`,
    ],
    cost: [
      ...[done.repo, plain.toFixed(0)],
      `${done.tasks.filter((task) => reachOf(task, done) < NARROW).length} of ${done.tasks.length}`,
      (few.cost.cpu / plain).toFixed(2),
      (long.cost.cpu / plain).toFixed(2),
      Math.max(...[few, long].map(({ cost }) => cost.nodeMegabytes)).toFixed(0),
    ],
  };
}

/** Five tasks and one long one from each large repository, one repository at a time. `bench/large.yaml` lists some. */
export async function large(bench: Bench): Promise<Findings> {
  const [measured, failures]: [Measured[], Row[]] = [[], []];
  for (const [index, request] of (await configured(bench)).entries()) {
    try {
      await install(request, bench);
      measured.push(await measure(request, join(bench.scratch, String(index)), bench));
    } catch (error) {
      bench.signal.throwIfAborted();
      failures.push([request.repo, (error as Error).message]);
    }
  }
  return {
    sound: failures.length === 0 && measured.every(({ isSound }) => isSound),
    markdown: [
      table(
        ['Repository', 'Commit', 'Stable tests', 'Gold resolves', 'Mean lines and files', 'The largest'],
        measured.map(({ tasks }) => tasks),
      ),
      `FeatureBench's tasks have a mean of ${FEATUREBENCH_LINES} lines in 15.7 files.`,
      table(
        [
          ...['Repository', 'A plain run (CPU s)', 'Reached by under a fifth'],
          ...[`Plain runs for ${TASKS} tasks`, 'And for the long one', 'Node (MB)'],
        ],
        measured.map(({ cost }) => cost),
      ),
      table(['Failed', 'Error'], failures),
    ],
  };
}
