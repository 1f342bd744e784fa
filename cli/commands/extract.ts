import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { UsageError } from '../../base/errors.js';
import type { ExtractOptions } from '../../pipeline/job/settings.js';
import {
  DEFAULT_DATASET,
  type JsonFlag,
  languageOption,
  queueOption,
  withRunFlags,
} from '../arguments/flags.js';
import { day, levels, seconds, text, texts, wholeNumber } from '../arguments/values.js';
import { exitStatus } from '../terminal/exit-status.js';
import { print, tell } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';

const DEFAULT_CONFIG = 'repos.yaml';

interface SourceFlags {
  repo?: string[];
  config?: string;
  ref?: string;
}

type Flags = SourceFlags & JsonFlag & Omit<ExtractOptions, 'repos'>;

async function requestedRepos({ repo = [], config, ref }: SourceFlags): Promise<ExtractOptions['repos']> {
  if (ref !== undefined && (repo.length !== 1 || config !== undefined)) {
    throw new UsageError('--ref needs exactly one --repo. For several, give each its ref in a config file.');
  }
  const named = repo.map((address) => ({ repo: address, ref }));
  if (config === undefined && named.length > 0) return named;
  if (config === undefined && !existsSync(DEFAULT_CONFIG)) {
    throw new UsageError(
      `There is no ${DEFAULT_CONFIG} here. Name a repository with --repo, or a file with --config.`,
    );
  }
  const { readConfig } = await import('../../batch/config.js');
  return [...(await readConfig(config ?? DEFAULT_CONFIG)), ...named];
}

export function extractCommand(signal: AbortSignal): Command {
  const command = new Command('extract')
    .description('build verified tasks from repositories')
    .option('--repo <source>', 'a git URL, owner/name or a local folder; may be repeated', texts)
    .option('--config <file>', `a list of repositories (default without --repo: ${DEFAULT_CONFIG})`, text)
    .option('--ref <ref>', 'a branch, tag or commit of the one --repo (default: its default branch)', text)
    .option('--out <dir>', "the dataset's folder", text, DEFAULT_DATASET)
    .addOption(languageOption('only this language, and not each that has tests'))
    .option('--tests <glob>', 'draw features only from these test files; may be repeated', texts)
    .option('--feature <path[::name]>', 'carve this module or definition and nothing else', text)
    .option(
      '--levels <list>',
      '1 adds a feature to the repository, 2 writes it from scratch (default: 1,2)',
      levels,
    )
    .option('--min-lines <n>', 'fewest lines that a task removes (default: 30)', wholeNumber(1))
    .option('--min-tests <n>', 'fewest test functions that check a task (default: 3)', wholeNumber(1))
    .option('--max-tasks <n>', 'most tasks for each repository (default: no cap)', wholeNumber(1))
    .option('--max-p2p <n>', 'longest pass-to-pass list (default: by the size of the suite)', wholeNumber(1))
    .option('--mutants <n>', 'mutants for each task; 0 skips mutation (default: 20)', wholeNumber(0))
    .option('--seed <n>', 'breaks ties between candidates, and draws mutants (default: 0)', wholeNumber(0))
    .option('--since <date>', 'only features of which most lines were written on or after this day', day)
    .option('--variants <n>', 'most variants of each level-1 task (default: 0)', wholeNumber(0))
    .option('--model <name>', 'let a model choose subjects and write the statements (default: none)', text)
    .option('--model-url <url>', 'its OpenAI-compatible server (env: OPENAI_BASE_URL, OPENAI_API_KEY)', text)
    .option('--dry-run', 'list the candidates; verify and write nothing')
    .option('--update', 'move repositories without a ref from their stored commit to the newest')
    .option('--prune', "delete these repositories' stored tasks that this run did not produce")
    .option('--force', 'run every test again, whatever earlier runs found')
    .option('--repo-timeout <seconds>', 'give a repository up after this long (default: never)', seconds)
    .option('--shard <k/n>', 'do only one of n parts of the repositories; "merge" joins the datasets', text)
    .addOption(queueOption('hand the repositories to workers through this Redis server; they share --out'));

  return withRunFlags(command).action(async ({ repo, config, ref, json, ...options }: Flags) => {
    const repos = await requestedRepos({ repo, config, ref });
    const { extract } = await import('../../batch/extract.js');
    const { describeExtraction, describeProposals } = await import('../views/extraction.js');
    const result = await withProgress(({ report }) =>
      extract({ ...options, repos, signal, onProgress: report }),
    );

    print({ json }, result, () =>
      options.dryRun ? describeProposals(result) : describeExtraction(result, options),
    );
    for (const repository of result.repositories) {
      if (repository.status !== 'failed') continue;
      tell(`error: ${repository.repo}: ${repository.error}`);
      process.exitCode = exitStatus.failed;
    }
  });
}
