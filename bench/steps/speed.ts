import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { sum } from '../../base/collections.js';
import { withProject } from '../../test/support/prepared-project.js';
import { configured } from '../harness/configured.js';
import { meter, readCost } from '../harness/cost.js';
import { type Done, extractMetered } from '../harness/featcarve.js';
import { table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository } from '../harness/stored.js';
import { lastWords, sourceDesk, timePytest } from '../plain/pytest.js';

/** With their environments built, which is not what these steps measure. */
async function installed(bench: Bench): Promise<object[]> {
  const requests = await configured(bench);
  for (const request of requests)
    await withProject(request, { runtime: 'local', signal: bench.signal }, async () => {});
  return requests;
}

/** Processor seconds for a plain run of the suite, with its bytecode compiled. */
async function plainRun(repository: StoredRepository, { scratch, repeats, signal }: Bench): Promise<number> {
  const folder = join(scratch, basename(repository.folder));
  const desk = await sourceDesk({ repository, minor: pythonMinor(repository), folder }, signal);
  const file = join(folder, 'cost.json');
  const times: number[] = [];
  for (let round = 0; round <= repeats; round++) {
    const run = await timePytest(desk, ['-q'], meter(file, desk.venv.python));
    if (!/\d+ passed/.test(run.output)) throw new Error(`${repository.name}: ${lastWords(run)}`);
    if (round > 0) times.push((await readCost(file)).cpu);
  }
  return median(times);
}

/** What an extraction costs in plain runs of the suite, and what it costs to ask for it again. */
export async function speed(bench: Bench): Promise<Findings> {
  const [requests, out] = [await installed(bench), join(bench.scratch, 'dataset')];
  const first = await extractMetered(requests, ['--out', out, '--force'], bench);
  const again = await extractMetered(requests, ['--out', out], bench);
  const repositories = await readRepositories(out, []);
  // As many at a time as the extraction had, since a busy neighbour slows a core.
  const turns = new PQueue({ concurrency: bench.jobs });
  const plain = await Promise.all(
    repositories.map((repository) => turns.add(() => plainRun(repository, bench))),
  );
  const floors = repositories.map(({ tasks }, index) => tasks.length * (plain[index] ?? 0));

  const { cpu, seconds, nodeMegabytes } = first.cost;
  return {
    sound: isDeepStrictEqual(digests(first.done), digests(again.done)),
    markdown: [
      table(
        ['Repository', 'Tasks', 'A plain run (CPU s)', 'One for each task'],
        repositories.map(({ name, tasks }, index) => [
          name,
          tasks.length,
          plain[index]?.toFixed(2) ?? '',
          floors[index]?.toFixed(0) ?? '',
        ]),
      ),
      `The extraction took ${cpu.toFixed(0)} CPU s, which is **${(cpu / sum(floors)).toFixed(2)}** plain runs a task. It lasted ${seconds.toFixed(0)} s with \`--jobs ${bench.jobs}\`, and its largest Node process held ${nodeMegabytes.toFixed(0)} MB.`,
      `Asked for again, it took ${again.cost.seconds.toFixed(1)} s: **${((100 * again.cost.seconds) / seconds).toFixed(2)}%** of that.`,
    ],
  };
}

/** `--jobs 1` beside the benchmark's own `--jobs`. */
export async function parallel(bench: Bench): Promise<Findings> {
  const requests = await installed(bench);
  const run = (jobs: number): ReturnType<typeof extractMetered> =>
    extractMetered(requests, ['--out', join(bench.scratch, `jobs-${jobs}`), '--force'], { ...bench, jobs });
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

/** A few tasks from each of some large repositories, one repository at a time. */
export async function memory(bench: Bench): Promise<Findings> {
  const rows = [];
  for (const request of await installed(bench)) {
    const flags = [
      '--out',
      join(bench.scratch, 'dataset'),
      '--force',
      '--max-tasks',
      '5',
      '--max-p2p',
      '300',
    ];
    const { done, cost } = await extractMetered([request], flags, bench);
    for (const { repo, tests, tasks } of done)
      rows.push([
        repo,
        tests.stable,
        tasks.length,
        (cost.cpu / 60).toFixed(0),
        cost.nodeMegabytes.toFixed(0),
      ]);
  }
  return {
    sound: true,
    markdown: [table(['Repository', 'Stable tests', 'Tasks', 'CPU minutes', 'Node (MB)'], rows)],
  };
}

function digests(done: readonly Done[]): string[] {
  return done.flatMap(({ tasks }) => tasks.map(({ id, digest }) => `${id} ${digest}`));
}
