import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import { writeTree } from '../../tree/disk.js';
import { answerText, openOracle } from '../oracle/oracle.js';
import { patchText } from '../predictions/patch-text.js';
import { type AttemptId, attemptFile } from '../run/layout.js';
import { writeRunFile } from '../run/run-file.js';
import { type Prediction, predictionSchema } from '../run/settings.js';
import { describeDropped } from '../workspace/solution.js';
import { type AttemptFailure, findFailure } from './failure.js';
import type { Routes } from './gateway.js';
import { claimOf, promptFor } from './prompt.js';
import { redactText } from './secrets.js';
import { hostAccessOf, runSession } from './session.js';
import type { Setup } from './setup.js';
import { prepareWorkspace, readPatch } from './workspace.js';

export interface AgentAttempt extends AttemptId {
  task: Task;
}

/** What the attempts at one repository's tasks share. */
export interface AgentRepository {
  dataset: Dataset;
  repository: ReopenedRepository;
  setup: Setup;
  warn(message: string): void;
}

export type AttemptEnd =
  | { status: 'done'; prediction: Prediction }
  /** It has no prediction, so the next run tries it again. */
  | ({ status: 'error' } & AttemptFailure);

const LONGEST_MESSAGE = 10_000;

export async function runAttempt(shared: AgentRepository, attempt: AgentAttempt): Promise<AttemptEnd> {
  const { dataset, repository, setup } = shared;
  const { options, secrets } = setup;
  const { task, instance_id, n_attempt } = attempt;
  const folder = dirname(attemptFile(options.out, attempt, 'oracle'));
  // The oracle's log of an interrupted try would count against this one's questions.
  await rm(folder, { recursive: true, force: true });

  const workspace = await prepareWorkspace(dataset, repository.files, task, setup);
  const warn = (message: string): void => shared.warn(`${task.id}: ${redactText(message, secrets)}`);
  for (const warning of workspace.warnings) warn(warning);
  const ask = options.oracle ? await oracleFor(shared, attempt) : undefined;
  const prompt = promptFor(workspace.statement, Boolean(ask));
  const { session, patch, dropped, refused } = await repository.project.withAgentSandbox(
    hostAccessOf(setup),
    async (agentSandbox) => {
      const session = await runSession(agentSandbox, { given: workspace.given, prompt }, setup, ask);
      await writeTree(join(folder, 'agent'), session.records);
      return { session, ...(await readPatch(agentSandbox, workspace, session.preparation, setup)) };
    },
  );
  const { ending, records } = session;
  const { lastMessage, ...usage } = setup.agent.readReport(records);
  const claim = claimOf(lastMessage);
  const work = { hasChanges: patch.length > 0 || refused !== undefined, claimsFinished: claim === true };
  const failure = findFailure(session, work, setup);
  if (failure) return { status: 'error', ...failure };

  if (refused) warn(`${refused} The attempt counts as failed.`);
  if (dropped.length > 0) warn(describeDropped(dropped));
  const prediction = predictionSchema.parse({
    instance_id,
    n_attempt,
    model_name_or_path: options.model ?? options.agent ?? null,
    exit_code: ending.status === 'exited' ? ending.exitCode : null,
    timed_out: ending.status === 'timed-out',
    claimed_finished: claim,
    last_message: lastMessage?.slice(-LONGEST_MESSAGE) ?? null,
    usage: { seconds: Math.round(ending.seconds * 100) / 100, ...usage },
    ...(refused && { refused: redactText(refused, secrets) }),
    model_patch: patchText(patch),
  });
  return { status: 'done', prediction };
}

async function oracleFor(
  { dataset, setup, warn }: AgentRepository,
  attempt: AgentAttempt,
): Promise<Routes['ask']> {
  const { out, spec = 'full', oracleModel: model, oracleModelUrl: modelUrl } = setup.options;
  const log = attemptFile(out, attempt, 'oracle');
  const oracle = await openOracle(dataset, attempt.instance_id, {
    ...setup.options,
    spec,
    log,
    model,
    modelUrl,
    onWarning: warn,
  });
  // Written at once, so that there is a log even if the agent asks nothing.
  await writeRunFile(log, await oracle.conversation());
  return async (question) => answerText(await oracle.ask(redactText(question, setup.secrets)));
}
