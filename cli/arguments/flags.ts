import { type Command, Option } from 'commander';
import type { Dataset, TaskFilter } from '../../dataset/read/dataset.js';
import { LANGUAGE_NAMES, type LanguageName } from '../../dataset/schema/language-name.js';
import { SPEC_LEVELS } from '../../dataset/schema/spec-level.js';
import type { RunOptions } from '../../execution/options.js';
import { level, seconds, text, texts, wholeNumber } from './values.js';

export const DEFAULT_DATASET = 'output';

export interface JsonFlag {
  json?: true;
}

export interface DatasetFlags extends JsonFlag {
  dataset: string;
}

export interface TaskFlags extends DatasetFlags {
  taskId?: string[];
  level?: 1 | 2;
  language?: LanguageName;
  split?: string;
}

export type RunFlags = Omit<RunOptions, 'signal' | 'onProgress'>;

export function datasetOption(): Option {
  return new Option('--dataset <dir>', "the dataset's folder").default(DEFAULT_DATASET).argParser(text);
}

/** Loads the dataset's code only now, so that `--help` does not wait for it. */
export async function datasetOf({ dataset }: DatasetFlags): Promise<Dataset> {
  return (await import('../../dataset/read/dataset.js')).openDataset(dataset);
}

/** Adds the flags of every command that handles several tasks of a dataset. */
export function withTaskFlags(command: Command): Command {
  return command
    .addOption(datasetOption())
    .option('--split <name>', 'only the tasks of this split: lite, fast, full, hard, train or test', text)
    .option('--task-id <id...>', 'only these tasks, by id or unique prefix', texts)
    .option('--level <1|2>', 'only the tasks of this level', level)
    .addOption(languageOption('only the tasks in this language'));
}

export function taskFilter({ taskId, level, language, split }: TaskFlags): TaskFilter {
  return { ids: taskId, level, language, split };
}

export function languageOption(description: string): Option {
  return new Option('--language <name>', `${description}; typescript covers JavaScript`).choices(
    LANGUAGE_NAMES,
  );
}

export function specOption(description: string): Option {
  return new Option('--spec <level>', description).choices(SPEC_LEVELS);
}

/** Adds the flags that decide how much an agent is shown. */
export function withCheckoutFlags(command: Command): Command {
  return command
    .addOption(specOption('how much the statement says').default('full'))
    .option('--no-interface', 'leave the signatures out of the statement')
    .addOption(visibleTestsOption('show the hidden tests, or those that the examples came from'));
}

export function visibleTestsOption(description: string): Option {
  return new Option('--visible-tests [which]', description).choices(['all', 'sample']).preset('all');
}

export function queueOption(description: string): Option {
  return new Option('--queue <url>', description).argParser(text);
}

export function runtimeOption(): Option {
  return new Option(
    '--runtime <kind>',
    'where repository code runs; if not given, FEATCARVE_RUNTIME or auto',
  ).choices(['auto', 'docker', 'local']);
}

/** Adds the flags of every command that runs repository code. */
export function withRunFlags(command: Command): Command {
  return command
    .addOption(runtimeOption())
    .option('--base-image <name>', 'the Docker image to build on (env: FEATCARVE_BASE_IMAGE)', text)
    .option('--python <path|version>', 'the interpreter (default: detected)', text)
    .option('--jobs <n>', 'test runs at a time (default: the cores that the runtime has)', wholeNumber(1))
    .option('--timeout <seconds>', 'limit for one run (default: derived from the suite)', seconds);
}
