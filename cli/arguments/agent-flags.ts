import { type Command, Option } from 'commander';
import { PRESET_NAMES } from '../../evaluation/infer/agents/names.js';
import type { InferOptions } from '../../evaluation/infer/options.js';
import { text, texts, wholeNumber } from './values.js';

/** The flags that may be repeated, whose options have other names. */
export interface AgentLists {
  agentArg?: string[];
  agentDir?: string[];
  secret?: string[];
}

export function agentLists(flags: AgentLists): Pick<InferOptions, 'agentArgs' | 'agentDirs' | 'secrets'> {
  return { agentArgs: flags.agentArg, agentDirs: flags.agentDir, secrets: flags.secret };
}

/** Adds the flags of every command that runs an agent. */
export function withAgentFlags(command: Command): Command {
  return command
    .addOption(new Option('--agent <name>', 'a preset').choices(PRESET_NAMES))
    .option(
      '--agent-command <command>',
      'any other agent, as a shell command that runs in the workspace',
      text,
    )
    .option(
      '--agent-dir <dir>',
      'a folder that holds the agent, shown read-only and put on its PATH; may be repeated',
      texts,
    )
    .option('--agent-arg <argument>', "one more argument for a preset's program; may be repeated", texts)
    .option('--apt <package>', "a Debian package for the agent's Docker image; may be repeated", texts)
    .option('--model <name>', "the agent's model", text)
    .option('--model-url <url>', "the model's endpoint (default: the preset's)", text)
    .option('--secret <name>', 'a variable that the agent gets and no log does; may be repeated', texts)
    .addOption(
      new Option('--network <reach>', 'what the agent can reach')
        .choices(['model-only', 'open', 'none'])
        .default('model-only'),
    )
    .option('--max-steps <n>', "limit on the agent's steps, where it has one", wholeNumber(1));
}
