import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { tell } from '../../cli/terminal/print.js';
import { featcarve } from '../harness/featcarve.js';
import { table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { readRepositories, type StoredRepository } from '../harness/stored.js';
import { type Desk, lastWords, runPytest, sourceDesk, timePytest, workspaceOf } from '../plain/pytest.js';

interface Contest {
  minor: string;
  rival: 'plain pytest' | 'coverage.py';
}

/** Before 3.12 there is no `sys.monitoring`, so the fair rival is another tool that records by test. */
const CONTESTS: readonly Contest[] = [
  { minor: '3.12', rival: 'plain pytest' },
  { minor: '3.13', rival: 'plain pytest' },
  { minor: '3.11', rival: 'coverage.py' },
];

const traceSchema = z.object({ tests: z.record(z.string(), z.unknown()), seconds: z.number() });

interface Timing {
  name: string;
  versions: string;
  /** How many tests each side ran, to show that they did the same work. */
  tests: string;
  traced: number;
  rival: number;
}

async function prepareRival(repository: StoredRepository, contest: Contest, bench: Bench): Promise<Desk> {
  const folder = join(bench.scratch, `${basename(repository.folder)}-${contest.minor}`);
  const tools = contest.rival === 'coverage.py' ? ['pytest-cov'] : [];
  const desk = await sourceDesk({ repository, minor: contest.minor, folder, tools }, bench.signal);
  // Coverage's defaults: a project's own settings, such as branches, would only slow it down.
  await writeFile(join(folder, 'coverage.ini'), '');
  return desk;
}

/** The selection that the trace runs, without what a project's `addopts` may add, such as workers. */
function rivalArguments(desk: Desk, { rival }: Contest): string[] {
  const { args, paths } = desk.repository.environment.pytest;
  const coverage = [
    '--cov=.',
    '--cov-context=test',
    '--cov-report=',
    `--cov-config=${desk.folder}/coverage.ini`,
  ];
  return [
    ...['--override-ini=addopts=', ...args, '--quiet'],
    ...(rival === 'coverage.py' ? coverage : []),
    ...paths.map((path) => join(workspaceOf(desk), path)),
  ];
}

async function versions({ venv }: Desk, { rival }: Contest): Promise<string> {
  const names = rival === 'coverage.py' ? ['pytest', 'coverage'] : ['pytest'];
  const code =
    'import sys, importlib.metadata as m; print(*(f"{n} {m.version(n)}" for n in sys.argv[1:]), sep=", ")';
  return `Python ${venv.version}, ${(await execa(venv.python, ['-c', code, ...names])).stdout}`;
}

async function race(repository: StoredRepository, contest: Contest, bench: Bench): Promise<Timing> {
  const { name, url, ref } = repository;
  const desk = await prepareRival(repository, contest, bench);
  const args = rivalArguments(desk, contest);
  const flags = [
    '--repo',
    url,
    ...(ref ? ['--ref', ref] : []),
    '--runtime',
    'local',
    '--python',
    desk.venv.version,
  ];
  const trace = async (): Promise<z.infer<typeof traceSchema>> =>
    traceSchema.parse(await featcarve(['trace', ...flags], bench.signal));

  // One untimed round compiles the bytecode.
  const warmUp = await runPytest(desk, args);
  if (warmUp.outcomes.size === 0)
    throw new Error(`${name}: ${contest.rival} ran nothing: ${lastWords(warmUp)}`);
  const tests = `${Object.keys((await trace()).tests).length} / ${warmUp.outcomes.size}`;

  // Taking turns spreads any drift in the machine's speed over both sides.
  const traced = [];
  const rival = [];
  for (let round = 1; round <= bench.repeats; round++) {
    tell(`tracing ${name} on ${contest.minor}: round ${round}/${bench.repeats}`);
    traced.push((await trace()).seconds);
    rival.push((await timePytest(desk, args)).seconds);
  }
  return {
    name,
    versions: await versions(desk, contest),
    tests,
    traced: median(traced),
    rival: median(rival),
  };
}

function describe({ minor, rival }: Contest, timings: readonly Timing[]): string[] {
  const ratio = (timing: Timing): number => timing.traced / timing.rival;
  return [
    `On Python ${minor}, tracing takes **${median(timings.map(ratio)).toFixed(2)}** times as long as ${rival} (median).`,
    table(
      ['Repository', 'Versions', `Tests: traced / ${rival}`, 'Traced (s)', `${rival} (s)`, 'Ratio'],
      timings.map((timing) => [
        ...[timing.name, timing.versions, timing.tests],
        ...[timing.traced, timing.rival, ratio(timing)].map((figure) => figure.toFixed(2)),
      ]),
    ),
  ];
}

/** What a traced run costs. Nothing runs alongside it, whatever `--jobs` is. */
export async function tracing(bench: Bench): Promise<Findings> {
  const repositories = await readRepositories(bench.dataset, bench.repos);
  const markdown = [
    `Each time is the median of ${bench.repeats} runs, taken in turns, with bytecode compiled. ` +
      'coverage.py runs through pytest-cov with `--cov-context=test`, and writes no report.',
  ];
  for (const contest of CONTESTS) {
    const timings = [];
    for (const repository of repositories) timings.push(await race(repository, contest, bench));
    markdown.push(...describe(contest, timings));
  }
  return { markdown, sound: true };
}
