import { z } from 'zod';
import { lookUp } from '../base/collections.js';
import { openDataset } from '../dataset/read/dataset.js';
import { allEnded, type Context, reporterFor, withContext } from '../execution/context.js';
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
import { machineOf, repositoryGrader, withGrade } from './grade/repository-grader.js';
import { describeReuse, ResultStore } from './grade/result-store.js';
import type { GradingPlan, GradingResults, PlannedAttempt } from './plan/plan.js';
import { type GradingMachine, machineSchema } from './run/report.js';
import { type Result, resultSchema } from './run/result.js';
import { runSettingsSchema } from './run/settings.js';

const requestSchema = z.object({
  dataset: z.string(),
  choice: runChoiceSchema,
  settings: runSettingsSchema,
  checks: z.array(z.string()),
  /** All at one repository and level. */
  attempts: z.array(sentSchema).min(1),
});

const answerSchema = z.object({
  machine: machineSchema,
  /** One for each attempt, in the request's order. */
  marked: z.array(z.object({ result: resultSchema, log: z.string().optional() })),
});

type Request = z.infer<typeof requestSchema>;
type Answer = z.infer<typeof answerSchema>;

export const grading: JobKind<Request, Answer> = {
  name: 'grade',
  request: requestSchema,
  answer: answerSchema,
};

/** Hands attempts to workers. Their results come back through Redis, so only the dataset is shared. */
export async function gradeOnQueue(url: string, plan: GradingPlan): Promise<GradingResults> {
  const { dataset, settings, options } = plan;
  const report = reporterFor('queue', options);
  const { runtime, baseImage } = readChoice(options);
  const choice = { runtime, baseImage, python: options.python, timeout: options.timeout };
  const store = new ResultStore(plan, { queue: runtime });
  const [results, machines]: [Map<PlannedAttempt, Result>, GradingMachine[]] = [new Map(), []];
  for (const attempt of plan.attempts) {
    const { result, machine } = (await store.find(attempt)) ?? {};
    if (result) results.set(attempt, result);
    if (machine) machines.push(machine);
  }
  if (results.size > 0) report.note(describeReuse(results.size, plan.attempts.length));

  const batches = inBatches(plan.attempts.filter((attempt) => !results.has(attempt)));
  const common = { dataset: dataset.dir, choice, settings, checks: options.checks ?? [] };
  const requests = new Map(
    batches.map((batch) => [requestSchema.parse({ ...common, attempts: batch.map(toSent) }), batch]),
  );
  await dispatch(url, grading, [...requests.keys()], {
    signal: options.signal,
    report,
    isCurrent: ({ marked }) => !options.force && marked.every(({ result }) => result.status !== 'error'),
    async onOutcome(request, outcome) {
      const answer = outcome.status === 'answered' ? outcome.answer : undefined;
      const reason = outcome.status === 'failed' ? outcome.error : 'Its worker gave no result.';
      if (answer) machines.push(answer.machine);
      for (const [at, attempt] of lookUp(requests, request).entries()) {
        const graded =
          answer?.marked[at] ?? withGrade(attempt, withoutTests(attempt.task, 'error', reason), 0);
        await store.save(attempt, graded, answer?.machine);
        results.set(attempt, graded.result);
      }
      report.count('grade', results.size, plan.attempts.length);
    },
  });
  return { results, machine: weakest(machines) };
}

/** The report states the isolation of the least isolated worker. */
function weakest(machines: readonly GradingMachine[]): GradingMachine {
  const all = (holds: (machine: GradingMachine) => boolean): boolean =>
    machines.length > 0 && machines.every(holds);
  const runtime = all((machine) => machine.runtime === 'docker') ? 'docker' : 'local';
  return { runtime, isolated: all(({ isolated }) => isolated) };
}

/** What a worker does with a request. */
export async function answerGrading(request: Request, worker: WorkerConfig): Promise<Answer> {
  const dataset = await openDataset(sharedDataset(worker, request.dataset));
  const attempts = await Promise.all(request.attempts.map((sent) => fromSent(dataset, sent)));
  const options = { ...worker.own, ...withWorkerDefaults(request.choice, worker) };
  async function gradeAll(context: Context): Promise<Answer> {
    const grade = repositoryGrader(context, { ...request, dataset });
    const marked = await allEnded(attempts.map((attempt) => context.inSlot(() => grade(attempt))));
    reporterFor(attempts[0]?.task.repo.name ?? '', options).note(`graded ${attempts.length} attempts`);
    return { machine: machineOf(context.runtime), marked };
  }
  return withContext(options, gradeAll, worker.slots.join());
}
