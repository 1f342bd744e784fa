import { rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { tell } from '../../cli/terminal/print.js';
import { featcarve } from '../harness/featcarve.js';
import { type Row, table } from '../harness/markdown.js';
import { median } from '../harness/median.js';
import type { Bench, Findings } from '../harness/step.js';
import { pythonMinor, readRepositories, type StoredRepository, type StoredTask } from '../harness/stored.js';
import { type Desk, lastWords, sourceDesk, timePytest, workspaceOf } from '../plain/pytest.js';

const GOLD_ROUNDS = 3;
/** For each repository. Most of a task's tests are the suite's, so its tasks cost much the same. */
const TIMED_TASKS = 3;

const reportSchema = z.object({
  results: z.array(
    z.object({
      instance_id: z.string(),
      status: z.string(),
      reason: z.string().nullable(),
      seconds: z.number(),
    }),
  ),
});

type Result = z.infer<typeof reportSchema>['results'][number];

/** Seconds. `cold` has no bytecode for the workspace; `warm` has it from the run before. */
type Cost = Record<'cold' | 'warm' | 'attempt' | 'command', number>;

async function grade(predictions: string, tasks: readonly StoredTask[], bench: Bench): Promise<Result[]> {
  const { dataset, scratch, jobs, signal } = bench;
  const options = ['--dataset', dataset, '--out', join(scratch, 'run'), '--force', '--jobs', String(jobs)];
  const report = await featcarve(
    ['eval', '-p', predictions, ...options, '--task-id', ...tasks.map(({ id }) => id)],
    signal,
  );
  return reportSchema.parse(report).results;
}

async function timeTask(task: StoredTask, desk: Desk, bench: Bench): Promise<Cost> {
  const selection = join(desk.folder, 'selection.json');
  await writeFile(selection, JSON.stringify([...task.fail_to_pass, ...task.pass_to_pass]));
  const plain = async (): Promise<number> => {
    const run = await timePytest(desk, ['-q', '-p', 'bench_select', `--bench-select=${selection}`]);
    if (!/\d+ passed/.test(run.output))
      throw new Error(`pytest passed nothing of ${task.id}: ${lastWords(run)}`);
    return run.seconds;
  };
  await rm(join(desk.venv.folder, 'bytecode', workspaceOf(desk)), { recursive: true, force: true });
  const [cold, warm] = [await plain(), await plain()];

  const started = performance.now();
  const [result] = await grade('gold', [task], bench);
  if (result?.status !== 'resolved') throw new Error(`gold did not resolve ${task.id}: ${result?.reason}`);
  return { cold, warm, attempt: result.seconds, command: (performance.now() - started) / 1000 };
}

/** One run at a time, the plain and the graded in turn. With the gold patch, every task's tree is the source. */
async function timeRepository(repository: StoredRepository, bench: Bench): Promise<Cost[]> {
  const { signal } = bench;
  const folder = join(bench.scratch, basename(repository.folder));
  const desk = await sourceDesk({ repository, minor: pythonMinor(repository), folder }, signal);
  // Compiles pytest and the dependencies, as featcarve's install does.
  await timePytest(desk, ['--collect-only', '-q']);

  const stride = Math.ceil(repository.tasks.length / TIMED_TASKS);
  const costs: Cost[] = [];
  for (const task of repository.tasks.filter((_, index) => index % stride === 0))
    costs.push(await timeTask(task, desk, bench));
  return costs;
}

function costRow(name: string, costs: readonly Cost[]): Row {
  const typical = (key: keyof Cost): number => median(costs.map((cost) => cost[key]));
  const allowed = (plain: 'cold' | 'warm'): string => {
    const within = costs.filter((cost) => cost.attempt <= 1.3 * cost[plain] + 1);
    return `${within.length} of ${costs.length}`;
  };
  const seconds = (['cold', 'warm', 'attempt', 'command'] as const).map((key) => typical(key).toFixed(2));
  return [name, ...seconds, allowed('cold'), allowed('warm')];
}

/** Gold must resolve every task every time, and the empty patch none. Then the cost, beside plain pytest's. */
export async function grading(bench: Bench): Promise<Findings> {
  const resolved = (results: readonly Result[]): Result[] =>
    results.filter(({ status }) => status === 'resolved');
  const [verdicts, costs, wrong, seconds]: [Row[], Row[], Row[], number[]] = [[], [], [], []];
  for (const repository of await readRepositories(bench.dataset, bench.repos)) {
    const { name } = repository;
    const tasks = [...repository.tasks, ...repository.fromScratch];
    tell(`grading ${name}`);
    const rounds: Result[][] = [];
    for (let round = 0; round < GOLD_ROUNDS; round++) rounds.push(await grade('gold', tasks, bench));
    const empty = await grade('empty', tasks, bench);

    const surprises = [
      ...rounds
        .flat()
        .flatMap((result) => (result.status === 'resolved' ? [] : [{ ...result, patch: 'gold' }])),
      ...empty.flatMap((result) =>
        ['unresolved', 'timeout'].includes(result.status) ? [] : [{ ...result, patch: 'empty' }],
      ),
    ];
    wrong.push(
      ...surprises.map(({ instance_id, patch, status, reason }) => [
        instance_id,
        patch,
        status,
        reason ?? '',
      ]),
    );
    verdicts.push([
      name,
      tasks.length,
      rounds.map((round) => resolved(round).length).join(', '),
      resolved(empty).length,
    ]);
    seconds.push(...rounds.flat().map((result) => result.seconds));
    if (surprises.length === 0) costs.push(costRow(name, await timeRepository(repository, bench)));
  }

  return {
    sound: wrong.length === 0,
    markdown: [
      table(['Repository', 'Tasks', 'Resolved by gold, each round', 'Resolved by empty'], verdicts),
      table(['Task', 'Patch', 'Status', 'Reason'], wrong),
      `The median attempt with the gold patch takes ${median(seconds).toFixed(1)} s, at ${bench.jobs} at a time.`,
      `Median seconds for up to ${TIMED_TASKS} tasks of each repository. Cold pytest has no bytecode for the workspace, and warm pytest has. The command also starts Node and opens the dataset. The bound for an attempt is 1.3 times pytest plus one second.`,
      table(
        [
          'Repository',
          'pytest, cold',
          'pytest, warm',
          'Attempt',
          'Whole command',
          'Within the bound, cold',
          'Within the bound, warm',
        ],
        costs,
      ),
    ],
  };
}
