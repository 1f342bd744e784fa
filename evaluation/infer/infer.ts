import { resolve } from 'node:path';
import { compareText } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { type Dataset, openDataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import { allEnded, type Context, type Reporter, reporterFor, withContext } from '../../execution/context.js';
import { reopen } from '../../execution/reopen.js';
import { byRepository } from '../grade/repository-grader.js';
import type { AttemptId } from '../run/layout.js';
import type { RunSettings } from '../run/settings.js';
import { type AgentAttempt, type AgentRepository, type AttemptEnd, runAttempt } from './attempt.js';
import type { AttemptFailure } from './failure.js';
import { inspectSandbox } from './inspect.js';
import { checkOptions, type InferOptions } from './options.js';
import { withAgentPackages } from './packages.js';
import { RunWriter, withRunFolder } from './run-writer.js';
import { redactText, SHORTEST_SECRET } from './secrets.js';
import { makeSetup, type Setup, settingsOf } from './setup.js';

export type AttemptOutcome = AttemptId & AttemptEnd;

export interface Inference {
  /** Absolute. */
  out: string;
  settings: RunSettings;
  /** By task id, then by number. Those of earlier runs too. */
  attempts: AttemptOutcome[];
}

interface InferRun {
  context: Context;
  dataset: Dataset;
  setup: Setup;
  writer: RunWriter;
}

/** Runs an agent on tasks. A fault of the machine becomes an outcome; bad input throws. */
export async function infer(options: InferOptions): Promise<Inference> {
  checkOptions(options);
  const dataset = await openDataset(options.dataset ?? 'output');
  const tasks = await dataset.tasks(options);
  if (tasks.length === 0) throw new UsageError('No task is selected. Check the dataset and the filters.');
  const setup = await makeSetup(options, dataset.dir);
  const out = resolve(options.out);
  const { signal, attempts: count = 1 } = options;

  return withRunFolder(out, { signal, warn: reporterFor('infer', options).warn }, () =>
    withContext(options, async (context) => {
      const settings = settingsOf(setup, context.runtime.kind);
      const writer = await RunWriter.open(out, dataset, { settings, tasks, attempts: count });
      const run = { context, dataset, setup, writer };
      await warnAboutSetup(run);
      const groups = byRepository(attemptsAt(tasks, count));
      // All at once: an agent takes long, and no slot should wait for a repository's last one.
      const attempts = await allEnded(groups.flatMap((group) => runRepository(run, group)));
      attempts.sort((a, b) => compareText(a.instance_id, b.instance_id));
      return { out, settings: writer.settings, attempts };
    }),
  );
}

function attemptsAt(tasks: readonly Task[], count: number): AgentAttempt[] {
  return tasks.flatMap((task) =>
    Array.from({ length: count }, (_, index) => ({ task, instance_id: task.id, n_attempt: index + 1 })),
  );
}

async function warnAboutSetup({ context, setup, writer }: InferRun): Promise<void> {
  const { warn } = reporterFor('infer', setup.options);
  for (const [name, value] of Object.entries(setup.secrets)) {
    if (value.length < SHORTEST_SECRET)
      warn(`${name} is too short to be told from other text, and is not kept out of the logs.`);
  }
  const caution = setup.agent.caution?.(setup.options.agentArgs ?? []);
  if (caution) warn(caution);
  if (setup.options.network === 'open')
    warn('The run is not isolated. The agent can download the released project.');
  if (setup.options.network === 'open' || context.runtime.notIsolated) await writer.markNotIsolated();
}

function runRepository(run: InferRun, attempts: readonly AgentAttempt[]): Promise<AttemptOutcome>[] {
  const { context, setup, writer } = run;
  const reporter = reporterFor(attempts[0]?.task.repo.name ?? '', setup.options);
  let opening: Promise<AgentRepository> | undefined;
  let done = attempts.filter((attempt) => writer.find(attempt)).length;
  if (done > 0) reporter.note(`${done} of ${attempts.length} attempts were already made`);

  return attempts.map(async (attempt): Promise<AttemptOutcome> => {
    const { task, ...id } = attempt;
    const earlier = writer.find(id);
    if (earlier) return { ...id, status: 'done', prediction: earlier };
    return context.inSlot(async (): Promise<AttemptOutcome> => {
      let failure: AttemptFailure;
      try {
        opening ??= openRepository(run, task, reporter);
        const end = await runAttempt(await opening, attempt);
        if (end.status === 'done') {
          await writer.add(end.prediction);
          reporter.note(`${++done}/${attempts.length} done: ${task.id}, attempt ${id.n_attempt}`);
          return { ...id, ...end };
        }
        failure = end;
      } catch (error) {
        setup.options.signal?.throwIfAborted();
        failure = { blame: 'machine', reason: error instanceof Error ? error.message : String(error) };
      }
      const { blame } = failure;
      const reason = redactText(failure.reason, setup.secrets);
      reporter.warn(reason);
      await writer.fail(id, { blame, reason });
      return { ...id, status: 'error', blame, reason };
    });
  });
}

async function openRepository(
  { context, dataset, setup, writer }: InferRun,
  task: Task,
  reporter: Reporter,
): Promise<AgentRepository> {
  const runtime = withAgentPackages(context.runtime, setup.options);
  const repository = await reopen({ ...context, runtime }, dataset, task);
  const { leaks, hasGit } = await inspectSandbox(repository, dataset, task, setup);
  for (const leak of leaks) reporter.warn(`The run is not isolated. ${leak}`);
  if (leaks.length > 0) await writer.markNotIsolated();
  if (!hasGit) reporter.note('the sandbox has no git; in Docker, --apt git adds it');
  reporter.note('running the agent');
  return { dataset, repository, setup, warn: reporter.warn };
}
