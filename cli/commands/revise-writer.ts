import type { Command } from 'commander';
import { addTokens, NO_TOKENS } from '../../execution/model/tokens.js';
import type { WriterOptions } from '../../pipeline/author/revise-tasks.js';
import { type AgentLists, agentLists, withAgentFlags } from '../arguments/agent-flags.js';
import { type TaskFlags, taskFilter, withRunFlags, withTaskFlags } from '../arguments/flags.js';
import { exitStatus } from '../terminal/exit-status.js';
import { print } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';
import { summariseStatement } from '../views/revision.js';
import { describeRewriting } from '../views/rewriting.js';

export type WriterFlags = TaskFlags & AgentLists & WriterOptions;

/** What these shared flags mean for a writer. */
const MEANINGS: Record<string, string> = {
  agent: 'let this preset agent write the statements',
  'agent-command': 'the same for any other agent, as a shell command',
  model: "let this model write the statements; with an agent, it is the agent's model",
  'model-url': "its OpenAI-compatible server (env: OPENAI_BASE_URL, OPENAI_API_KEY), or the agent's endpoint",
  jobs: 'statements that are written at a time (default: 2)',
  timeout: 'limit for one answer (default: 1800 for a model, 3600 for an agent)',
};

/** Adds the flags with which `revise` has a model or an agent write. None goes with the options `others`. */
export function withWriterFlags(command: Command, others: string[]): Command {
  const before = command.options.length;
  withAgentFlags(command).option('--force', 'ask again, even where an answer is cached');
  withTaskFlags(command);
  for (const option of command.options.slice(before))
    if (option.name() !== 'dataset') option.conflicts(others);
  withRunFlags(command);
  for (const option of command.options) option.description = MEANINGS[option.name()] ?? option.description;
  return command;
}

export function hasWriter({ model, agent, agentCommand }: WriterFlags): boolean {
  return (model ?? agent ?? agentCommand) !== undefined;
}

/** Gives the ids of the tasks whose statements changed. */
export async function reviseByWriter(
  id: string | undefined,
  { json, ...flags }: WriterFlags,
  signal: AbortSignal,
): Promise<string[]> {
  const { reviseWithWriter } = await import('../../pipeline/author/revise-tasks.js');
  const filter = taskFilter({
    ...flags,
    taskId: [...(id === undefined ? [] : [id]), ...(flags.taskId ?? [])],
  });
  const outcomes = await withProgress(({ report }) =>
    reviseWithWriter({ ...flags, ...filter, ...agentLists(flags), signal, onProgress: report }),
  );
  const tokens = outcomes.map((outcome) => outcome.tokens).reduce(addTokens, NO_TOKENS);
  const tasks = outcomes.map(({ task, ...outcome }) => ({ ...summariseStatement(task), ...outcome }));
  print({ json }, { tasks, tokens }, () => describeRewriting(outcomes, tokens));
  if (outcomes.some(({ status }) => status === 'failed')) process.exitCode = exitStatus.failed;
  return outcomes.flatMap(({ status, task }) => (status === 'revised' ? task.id : []));
}
