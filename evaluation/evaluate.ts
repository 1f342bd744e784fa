import { join, resolve } from 'node:path';
import { groupBy } from '../collections.js';
import { type Dataset, openDataset } from '../dataset/dataset.js';
import { inspectTarget } from '../dataset/target-folder.js';
import type { Task } from '../dataset/task.js';
import { allEnded, type Context, reporterFor, withContext } from '../pipeline/context.js';
import { type Reopened, reopen } from '../pipeline/stored.js';
import { replaceFile } from '../storage/replace-file.js';
import type { Desk } from './grade/attempt.js';
import { type Marking, resultOf } from './grade/resume.js';
import { checkOptions, type EvaluateOptions } from './options.js';
import { type Attempt, makePlan, type Plan } from './plan.js';
import { RUN_FILES } from './run/layout.js';
import { type Report, reportSchema } from './run/report.js';
import type { Result } from './run/result.js';
import { readRunFile } from './run/run-file.js';
import { summarise } from './score/summary.js';

/** Grades predictions, or a workspace. A fault of the machine becomes a result; bad input throws. */
export async function evaluate(options: EvaluateOptions): Promise<Report> {
  checkOptions(options);
  const dataset = await openDataset(options.dataset ?? 'output');
  const plan = await makePlan(dataset, options);
  const out = options.out && (await checkOut(resolve(options.out)));

  const report = await withContext(options, async (context) => {
    const { runtime } = context;
    const { timeout = null, checks = [], force = false } = options;
    const grading = { runtime: runtime.kind, isolated: !runtime.notIsolated, timeout, checks: [...checks] };
    const results = new Map<Attempt, Result>();
    // One repository at a time: each holds its whole source in memory.
    for (const attempts of groupBy(plan.attempts, ({ task }) => `${task.repo.dir} ${task.level}`).values()) {
      const graded = await gradeRepository({ context, dataset, plan }, attempts, { out, force, grading });
      for (const [attempt, result] of graded) results.set(attempt, result);
    }
    return summarise(
      plan,
      plan.attempts.flatMap((attempt) => results.get(attempt) ?? []),
      grading,
    );
  });
  if (out) await replaceFile(join(out, RUN_FILES.report), `${JSON.stringify(report, null, 2)}\n`);
  return report;
}

/** Other graders write a `report.json` beside their predictions too. */
async function checkOut(out: string): Promise<string> {
  await inspectTarget(out);
  await readRunFile(join(out, RUN_FILES.report), reportSchema, 'It would be lost; choose another --out.');
  return out;
}

interface Job {
  context: Context;
  dataset: Dataset;
  plan: Plan;
}

async function gradeRepository(
  job: Job,
  attempts: readonly Attempt[],
  marking: Marking,
): Promise<[Attempt, Result][]> {
  const { context } = job;
  const task = attempts[0]?.task;
  if (!task) return [];
  const reporter = reporterFor(task.repo.name, context.options);
  let [done, reused] = [0, 0];
  const desk = deskFor(job, task, marking.grading.checks, () =>
    reporter.count('grade', done, attempts.length),
  );

  const graded = await allEnded(
    attempts.map((attempt) =>
      context.inSlot(async (): Promise<[Attempt, Result]> => {
        const { result, isReused } = await resultOf(attempt, desk, marking, context.options);
        if (isReused) reused++;
        reporter.count('grade', ++done, attempts.length);
        return [attempt, result];
      }),
    ),
  );
  if (reused > 0)
    reporter.note(`${reused} of ${attempts.length} attempts were already graded; --force grades them again`);
  return graded;
}

function deskFor(
  { context, dataset, plan }: Job,
  task: Task,
  checks: readonly string[],
  onOpen: () => void,
): Desk {
  const open = async (): Promise<Reopened> => {
    const repository = await reopen(context, dataset, task);
    onOpen();
    // Whoever sets a limit means that one, and no shorter one for single tests.
    const { timeout } = context.options;
    return timeout ? { ...repository, limits: { runSeconds: timeout, testSeconds: timeout } } : repository;
  };
  let opening: Promise<Reopened> | undefined;
  return { dataset, settings: plan.settings, checks, repository: () => (opening ??= open()) };
}
