import { join } from 'node:path';
import { Command, Option } from 'commander';
import type { InferOptions } from '../../evaluation/infer/options.js';
import { PERSONA_NAMES } from '../../evaluation/oracle/personas.js';
import { type AgentLists, agentLists, withAgentFlags } from '../arguments/agent-flags.js';
import {
  type TaskFlags,
  taskFilter,
  withCheckoutFlags,
  withRunFlags,
  withTaskFlags,
} from '../arguments/flags.js';
import { text, wholeNumber } from '../arguments/values.js';
import { exitStatus } from '../terminal/exit-status.js';
import { print } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';
import { describeInference } from '../views/inference.js';

type Flags = TaskFlags & Partial<InferOptions> & AgentLists;

/** Two shared flags count attempts here, and not test runs. */
const MEANINGS: Record<string, string> = {
  jobs: 'attempts at a time (default: the cores that the runtime has)',
  timeout: 'limit for one attempt, whose work so far is kept (default: 3600)',
};

export function inferCommand(signal: AbortSignal): Command {
  const command = withAgentFlags(new Command('infer'))
    .description('run an agent on tasks, and collect its diffs')
    .option(
      '--out <dir>',
      "the run's folder; a run that is there is resumed (default: a new one in runs/)",
      text,
    )
    .option('--attempts <n>', 'attempts at each task', wholeNumber(1), 1);
  withCheckoutFlags(command)
    .option('--oracle', 'let the agent ask about what the statement holds back')
    .addOption(new Option('--persona <name>', 'who answers; if not given, neutral').choices(PERSONA_NAMES))
    .option(
      '--oracle-model <name>',
      'let a model match its questions to facts (default: match by words)',
      text,
    )
    .option('--oracle-model-url <url>', "that model's server (env: OPENAI_BASE_URL, OPENAI_API_KEY)", text)
    .option(
      '--overlay <dir>',
      'files for each workspace, such as AGENTS.md; they stay out of the diff',
      text,
    );
  withRunFlags(withTaskFlags(command));
  for (const option of command.options) option.description = MEANINGS[option.name()] ?? option.description;

  return command.action(async ({ json, ...flags }: Flags) => {
    const { infer } = await import('../../evaluation/infer/infer.js');
    // To the millisecond, since a script may start several runs at once.
    const now = new Date().toISOString().replace('Z', '').replace(/[:.]/g, '-');
    const inference = await withProgress((display) =>
      infer({
        ...{ ...flags, ...taskFilter(flags), ...agentLists(flags) },
        out: flags.out ?? join('runs', `${flags.agent ?? 'agent'}-${now}`),
        signal,
        onProgress(progress) {
          display.report(progress);
          // The only stage is the environment's, which is over by the next note.
          if (progress.type === 'note') display.clear();
        },
      }),
    );
    print({ json }, inference, () => describeInference(inference, flags.dataset));
    if (inference.attempts.some(({ status }) => status === 'error')) process.exitCode = exitStatus.failed;
  });
}
