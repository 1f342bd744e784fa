import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FeatcarveError } from '../../base/errors.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import { writeTree } from '../../tree/disk.js';
import { answerText, openOracle } from '../oracle/oracle.js';
import { patchText } from '../predictions/patch-text.js';
import { type AttemptId, attemptFile } from '../run/layout.js';
import { writeRunFile } from '../run/run-file.js';
import { type Prediction, predictionSchema } from '../run/settings.js';
import { STDERR } from './agents/agent.js';
import { textOf } from './agents/records.js';
import type { Routes } from './gateway.js';
import { claimOf, promptFor } from './prompt.js';
import { redactText } from './secrets.js';
import { hostAccessOf, runSession, type Session } from './session.js';
import type { Setup } from './setup.js';
import { diffOf, prepareWorkspace } from './workspace.js';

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

const LONGEST_MESSAGE = 10_000;

export async function runAttempt(shared: AgentRepository, attempt: AgentAttempt): Promise<Prediction> {
  const { dataset, repository, setup } = shared;
  const { options, secrets } = setup;
  const { task, instance_id, n_attempt } = attempt;
  const folder = dirname(attemptFile(options.out, attempt, 'oracle'));
  // The oracle's log of an interrupted try would count against this one's questions.
  await rm(folder, { recursive: true, force: true });

  const workspace = await prepareWorkspace(dataset, repository.files, task, setup);
  for (const warning of workspace.warnings) shared.warn(`${task.id}: ${warning}`);
  const ask = options.oracle ? await oracleFor(shared, attempt) : undefined;
  const prompt = promptFor(workspace.statement, Boolean(ask));
  const session = await repository.project.withAgentSandbox(hostAccessOf(setup), (agentSandbox) =>
    runSession(agentSandbox, { given: workspace.given, prompt }, setup, ask),
  );
  const { ending, records } = session;
  await writeTree(join(folder, 'agent'), records);

  const patch = await diffOf(workspace, session.final, setup);
  const fault = patch.length === 0 && describeFailedStart(session);
  if (fault) throw new FeatcarveError(redactText(fault, secrets));
  const { lastMessage, ...usage } = setup.agent.readReport(records);
  return predictionSchema.parse({
    instance_id,
    n_attempt,
    model_name_or_path: options.model ?? options.agent ?? null,
    exit_code: ending.status === 'exited' ? ending.exitCode : null,
    timed_out: ending.status === 'timed-out',
    claimed_finished: claimOf(lastMessage),
    last_message: lastMessage?.slice(-LONGEST_MESSAGE) ?? null,
    usage: { seconds: Math.round(ending.seconds * 100) / 100, ...usage },
    model_patch: patchText(patch),
  });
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

const NOT_FOUND = 127;
const NO_FILES =
  'Its sandbox has none of your files. Put the program in a folder, give that to --agent-dir, and call it by its name.';

/** A wrong key or flag says nothing about an agent, and must not be scored as its failure. */
export function describeFailedStart({ ending, traffic, records }: Session): string | undefined {
  if (traffic.answered > 0) return undefined;
  if (traffic.lastFailure)
    return `The model never answered (${traffic.lastFailure}). Check --model, --model-url and --secret.`;
  if (ending.status === 'timed-out' || ending.exitCode === 0) return undefined;
  const lastLine = (textOf(records, STDERR).trim() || ending.output.trim()).split('\n').at(-1)?.slice(0, 300);
  const cause = `The agent exited with status ${ending.exitCode} before it did anything${lastLine ? `: ${lastLine}` : '.'}`;
  return ending.exitCode === NOT_FOUND ? `${cause}\n${NO_FILES}` : cause;
}
