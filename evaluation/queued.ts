import { z } from 'zod';
import { lookUp } from '../base/collections.js';
import { openDataset } from '../dataset/read/dataset.js';
import { allEnded, reporterFor, withContext } from '../execution/context.js';
import { dispatch } from '../execution/queue/dispatch.js';
import type { JobKind } from '../execution/queue/job.js';
import {
  runChoiceSchema,
  sharedDataset,
  type WorkerConfig,
  withWorkerDefaults,
} from '../execution/queue/worker-config.js';
import { readChoice } from '../runtime/choice.js';
import { fromSent, inBatches, sentSchema, toSent } from './batches.js';
import { withoutTests } from './grade/judge.js';
import { machineOf, openRepositoryGrader } from './grade/repository-grader.js';
import { gradeAttempt, resultOf } from './grade/result.js';
import { describeReuse, resultsIn } from './grade/resume.js';
import type { GradingResults, GradingRun, PlannedAttempt } from './plan/plan.js';
import { type GradingMachine, machineSchema } from './run/report.js';
import { type Result, resultSchema } from './run/result.js';
import { runSettingsSchema } from './run/settings.js';

const orderSchema = z.object({
  dataset: z.string(),
  choice: runChoiceSchema,
  settings: runSettingsSchema,
  checks: z.array(z.string()),
  /** All at one repository and level. */
  attempts: z.tuple([sentSchema], sentSchema),
});

const answerSchema = z.object({
  machine: machineSchema,
  marked: z.array(z.object({ result: resultSchema, log: z.string().optional() })),
});

type Order = z.infer<typeof orderSchema>;
type Answer = z.infer<typeof answerSchema>;

export const grading: JobKind<Order, Answer> = { name: 'grade', request: orderSchema, answer: answerSchema };

/** Hands attempts to workers. Their results come back through Redis, so only the dataset is shared. */
export async function gradeOnQueue(
  url: string,
  { dataset, plan, options, terms }: GradingRun,
): Promise<GradingResults> {
  const report = reporterFor('queue', options);
  const { runtime, baseImage } = readChoice(options);
  const choice = { runtime, baseImage, python: options.python, timeout: options.timeout };
  const stored = resultsIn(options, plan, { queue: runtime, ...terms });
  const [results, machines]: [Map<PlannedAttempt, Result>, GradingMachine[]] = [new Map(), []];
  for (const attempt of plan.attempts) {
    const { result, machine } = (await stored.recall(attempt)) ?? {};
    if (result) results.set(attempt, result);
    if (machine) machines.push(machine);
  }
  if (results.size > 0) report.note(describeReuse(results.size, plan.attempts.length));

  const batches = inBatches(plan.attempts.filter((attempt) => !results.has(attempt)));
  const common = { dataset: dataset.dir, choice, settings: plan.settings, checks: terms.checks };
  const orders = new Map(
    batches.map((batch) => [orderSchema.parse({ ...common, attempts: batch.map(toSent) }), batch]),
  );
  await dispatch(url, grading, [...orders.keys()], {
    signal: options.signal,
    report,
    isCurrent: ({ marked }) => !options.force && marked.every(({ result }) => result.status !== 'error'),
    async onOutcome(order, reply) {
      const answer = reply.status === 'answered' ? reply.answer : undefined;
      const reason = reply.status === 'failed' ? reply.error : 'Its worker gave no result.';
      if (answer) machines.push(answer.machine);
      for (const [at, attempt] of lookUp(orders, order).entries()) {
        const marked = answer?.marked[at] ?? {
          result: resultOf(attempt, withoutTests(attempt.task, 'error', reason), 0),
        };
        await stored.record(attempt, marked, answer?.machine);
        results.set(attempt, marked.result);
      }
      report.count('grade', results.size, plan.attempts.length);
    },
  });
  return { results, machine: weakest(machines) };
}

/** A report promises no more than its least isolated worker did. */
function weakest(machines: readonly GradingMachine[]): GradingMachine {
  const all = (holds: (machine: GradingMachine) => boolean): boolean =>
    machines.length > 0 && machines.every(holds);
  return {
    runtime: all(({ runtime }) => runtime === 'docker') ? 'docker' : 'local',
    isolated: all(({ isolated }) => isolated),
  };
}

/** A worker's side of it. */
export async function answerGrading(order: Order, worker: WorkerConfig): Promise<Answer> {
  const dataset = await openDataset(sharedDataset(worker, order.dataset));
  const attempts = await Promise.all(order.attempts.map((sent) => fromSent(dataset, sent)));
  const task = await dataset.task(order.attempts[0].instance_id);
  const options = { ...worker.own, ...withWorkerDefaults(order.choice, worker) };
  return withContext(
    options,
    async (context) => {
      const desk = openRepositoryGrader(context, task, {
        dataset,
        settings: order.settings,
        checks: order.checks,
      });
      const marked = await allEnded(
        attempts.map((attempt) => context.inSlot(() => gradeAttempt(attempt, desk, options.signal))),
      );
      reporterFor(task.repo.name, options).note(`graded ${attempts.length} attempts`);
      return { machine: machineOf(context.runtime), marked };
    },
    worker.slots.join(),
  );
}
