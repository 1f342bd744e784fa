import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { lookUp, sum } from '../../base/collections.js';
import { installed } from '../harness/configured.js';
import { digests, extractMetered, reachOf } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories } from '../harness/stored.js';
import { costOfEachTask } from '../harness/task-costs.js';
import { plainRun } from '../plain/plain-run.js';

/** A task is narrow if under this share of the suite reaches it. */
export const NARROW = 1 / 5;

interface Priced {
  cpu: number;
  /** A plain run of its suite. */
  plain: number;
  isNarrow: boolean;
}

function inPlainRuns(tasks: readonly Priced[]): string {
  const floor = sum(tasks.map(({ plain }) => plain));
  return floor > 0 ? (sum(tasks.map(({ cpu }) => cpu)) / floor).toFixed(2) : '';
}

/** What a level-1 task without mutants costs in plain runs of the suite, and what it costs to ask for it again. */
export async function speed(bench: Bench): Promise<Findings> {
  // A repository's plain runs take its own turn, since a busy neighbour slows a core.
  const measured = await new PQueue({ concurrency: bench.jobs }).addAll(
    (await installed(bench)).map((request, index) => async () => {
      const out = join(bench.scratch, `dataset-${index}`);
      const { done, cost, byTask } = await costOfEachTask(request, out, bench);
      const again = await extractMetered([request], ['--out', out], bench);
      const [repository] = await readRepositories(out, []);
      const plain = repository ? await plainRun(repository, bench) : 0;
      const tasks = done.tasks.map(
        (task): Priced => ({ cpu: lookUp(byTask, task.id), plain, isNarrow: reachOf(task, done) < NARROW }),
      );
      return { done, cost, again, plain, tasks };
    }),
  );
  const row = (name: string, plain: string, tasks: readonly Priced[]): Row => {
    const narrow = tasks.filter(({ isNarrow }) => isNarrow);
    return [name, plain, tasks.length, inPlainRuns(tasks), narrow.length, inPlainRuns(narrow)];
  };
  const seconds = sum(measured.map(({ cost }) => cost.seconds));
  const secondsAgain = sum(measured.map(({ again }) => again.cost.seconds));
  return {
    sound: measured.every(({ done, again }) => isDeepStrictEqual(digests([done]), digests(again.done))),
    markdown: [
      table(
        [
          'Repository',
          'A plain run (CPU s)',
          'Tasks',
          'Plain runs a task',
          'Reached by under a fifth',
          'Plain runs for each of those',
        ],
        [
          ...measured.map(({ done, plain, tasks }) => row(done.repo, plain.toFixed(2), tasks)),
          row(
            'All',
            '',
            measured.flatMap(({ tasks }) => tasks),
          ),
        ],
      ),
      `The extractions took ${sum(measured.map(({ cost }) => cost.cpu)).toFixed(0)} CPU s, and the largest Node process held ${Math.max(...measured.map(({ cost }) => cost.nodeMegabytes)).toFixed(0)} MB.`,
      `Asked for again, they took ${secondsAgain.toFixed(1)} s: **${((100 * secondsAgain) / seconds).toFixed(2)}%** of the first ${seconds.toFixed(0)} s.`,
    ],
  };
}

/** The same ratio with every default: both levels, and mutants. */
export async function defaults(bench: Bench): Promise<Findings> {
  const out = join(bench.scratch, 'dataset');
  const { cost } = await extractMetered(await installed(bench), ['--out', out, '--force'], bench, {
    stages: [],
  });
  const repositories = await new PQueue({ concurrency: bench.jobs }).addAll(
    (await readRepositories(out, [])).map((repository) => async () => ({
      tasks: repository.tasks.length + repository.fromScratch.length,
      plain: await plainRun(repository, bench),
    })),
  );
  const ratio = cost.cpu / sum(repositories.map(({ tasks, plain }) => tasks * plain));
  const count = sum(repositories.map(({ tasks }) => tasks));
  return {
    sound: true,
    markdown: [
      `With every default, ${count} tasks of both levels took ${cost.cpu.toFixed(0)} CPU s, which is **${ratio.toFixed(2)}** plain runs a task.`,
    ],
  };
}

/** An extraction beside one in which every run starts from nothing, and no suite is traced in shards. */
export async function unforked(bench: Bench): Promise<Findings> {
  const requests = await installed(bench);
  const run = (name: string, variables: string[]): ReturnType<typeof extractMetered> =>
    extractMetered(requests, ['--out', join(bench.scratch, name), '--force'], bench, { variables });
  const usual = await run('usual', []);
  const plain = await run('unforked', ['FEATCARVE_FORK=0', 'FEATCARVE_SHARDS=0']);
  const areSame = isDeepStrictEqual(digests(usual.done), digests(plain.done));
  return {
    sound: areSame,
    markdown: [
      `The ${digests(usual.done).length} tasks took ${usual.cost.cpu.toFixed(0)} CPU s. Without forks and shards, ${areSame ? 'the same' : 'other'} tasks took ${plain.cost.cpu.toFixed(0)}.`,
    ],
  };
}

/** One job on one core, beside the benchmark's own `--jobs`. */
export async function parallel(bench: Bench): Promise<Findings> {
  const requests = await installed(bench);
  const run = (jobs: number): ReturnType<typeof extractMetered> =>
    extractMetered(
      requests,
      ['--out', join(bench.scratch, `jobs-${jobs}`), '--force'],
      { ...bench, jobs },
      { onOneCore: jobs === 1 },
    );
  // The parallel run goes first, so that the serial one has any advantage of a warm cache.
  const [many, one] = [await run(bench.jobs), await run(1)];
  const areSame = isDeepStrictEqual(digests(one.done), digests(many.done));
  return {
    sound: areSame,
    markdown: [
      table(
        ['Jobs', 'Tasks', 'Seconds', 'CPU s'],
        [one, many].map(({ done, cost }, index) => [
          index ? bench.jobs : 1,
          digests(done).length,
          cost.seconds.toFixed(0),
          cost.cpu.toFixed(0),
        ]),
      ),
      `On ${one.done.map(({ repo }) => repo).join(', ')}, that is **${(one.cost.seconds / many.cost.seconds).toFixed(2)}** times as fast, with ${areSame ? 'the same' : 'other'} tasks.`,
    ],
  };
}
