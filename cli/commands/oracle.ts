import { Command, Option } from 'commander';
import type { Oracle, OracleOptions } from '../../evaluation/oracle/oracle.js';
import { PERSONA_NAMES } from '../../evaluation/oracle/personas.js';
import { type DatasetFlags, datasetOf, datasetOption, specOption } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { count } from '../terminal/layout.js';
import { print, tell } from '../terminal/print.js';

type OracleFlags = DatasetFlags & Omit<OracleOptions, 'signal' | 'onWarning'>;

export function oracleCommand(signal: AbortSignal): Command {
  return new Command('oracle')
    .description("answer an agent's questions from the facts that a statement holds back")
    .addCommand(askCommand(signal))
    .addCommand(serveCommand(signal));
}

function askCommand(signal: AbortSignal): Command {
  return withOracleFlags(new Command('ask'), logOption().makeOptionMandatory())
    .description('answer one question')
    .argument('<question>', 'in plain English', text)
    .action(async (id: string, question: string, flags: OracleFlags) => {
      const oracle = await open(id, flags, signal);
      print(flags, await oracle.ask(question), ({ answer, questions_left }) => [
        answer,
        `(${count(questions_left, 'question')} left)`,
      ]);
    });
}

function serveCommand(signal: AbortSignal): Command {
  return withOracleFlags(new Command('serve'), logOption())
    .description('answer questions as an MCP server, on stdin and stdout')
    .action(async (id: string, flags: OracleFlags) => {
      const { serveOracle } = await import('../../evaluation/oracle/serve.js');
      await serveOracle(await open(id, flags, signal), signal);
    });
}

function logOption(): Option {
  return new Option('--log <file>', 'the file that keeps the conversation').argParser(text);
}

function withOracleFlags(command: Command, log: Option): Command {
  return command
    .argument('<id>', "the task's id, or a unique prefix")
    .addOption(datasetOption())
    .addOption(log)
    .addOption(specOption("the statement that the agent has; if not given, the log's or fuzzy-1"))
    .option('--no-interface', "the agent's statement has no signatures, so they are held back too")
    .addOption(
      new Option('--persona <name>', "who answers; if not given, the log's or neutral").choices(
        PERSONA_NAMES,
      ),
    )
    .option('--model <name>', 'let a model match questions to facts (default: match by words)', text)
    .option('--model-url <url>', 'its OpenAI-compatible server (env: OPENAI_BASE_URL, OPENAI_API_KEY)', text);
}

async function open(id: string, flags: OracleFlags, signal: AbortSignal): Promise<Oracle> {
  const { openOracle } = await import('../../evaluation/oracle/oracle.js');
  // Commander sets it to true when the flag is absent, which must leave the choice to the log.
  const options = { ...flags, interface: flags.interface ? undefined : false, signal };
  return openOracle(await datasetOf(flags), id, {
    ...options,
    onWarning: (message) => tell(`warning: ${message}`),
  });
}
