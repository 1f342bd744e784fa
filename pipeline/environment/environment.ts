import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../base/errors.js';
import {
  readEnvironment,
  readRepositoryFiles,
  readRepositoryRecord,
} from '../../dataset/files/repository-folder.js';
import { repositoryDir } from '../../dataset/schema/identity.js';
import { REPOSITORIES } from '../../dataset/schema/layout.js';
import { type EnvironmentRecord, environmentOverrides } from '../../dataset/schema/repository.js';
import type { Context, Reporter } from '../../execution/context.js';
import { python } from '../../extractors/python/index.js';
import type { Project } from '../../extractors/seam/language.js';
import type { Target } from '../job/target.js';
import { loadSource } from '../source/load.js';
import type { Source } from '../source/source.js';
import { explaining } from './explain.js';

export interface RepositoryRun {
  context: Context;
  target: Target;
  report: Reporter;
}

export async function pinSource({ context, target, report }: RepositoryRun): Promise<Source> {
  report.stage('source');
  const source = await loadSource(target.address, { ref: target.ref, signal: context.options.signal });
  for (const warning of source.warnings) report.warn(warning);
  return source;
}

/** From the dataset, which outlives its upstream. Where that copy is damaged, the same commit is fetched again. */
export async function storedSource(job: RepositoryRun, dataset: string, dir: string): Promise<Source> {
  const folder = join(dataset, REPOSITORIES, dir);
  const { name, url, commit, license } = await readRepositoryRecord(folder);
  const files = await readRepositoryFiles(folder).catch(ifDamaged);
  if (!files) return pinSource({ ...job, target: { ...job.target, ref: commit } });
  job.report.stage('source');
  return {
    name,
    url,
    commit,
    license,
    tree: files.source,
    tag: files.environment.settings.project.version,
    warnings: [],
  };
}

function ifDamaged(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}

export function folderOf({ overrides }: Target, source: Pick<Source, 'name' | 'commit'>): string {
  return repositoryDir({ ...source, subdir: overrides.subdir });
}

/** `stored` wins if it is what was asked for: newer releases must not replace the packages of verified tasks. */
export async function chooseEnvironment(
  { context, target, report }: RepositoryRun,
  source: Source,
  stored?: EnvironmentRecord,
): Promise<EnvironmentRecord> {
  report.stage('environment');
  const wish = { overrides: environmentOverrides(target.overrides), python: context.options.python };
  const fits =
    stored &&
    (wish.python === undefined || `${stored.settings.python}.`.startsWith(`${wish.python}.`)) &&
    isDeepStrictEqual(environmentOverrides(stored.settings.overrides), wish.overrides);
  const found = fits
    ? stored
    : await python
        .lock(context.runtime, { ...source, ...wish, warn: report.warn })
        .catch(explaining(target, source));
  return { ...found, settings: { ...found.settings, overrides: target.overrides } };
}

/** None where it is missing or damaged. */
export function storedEnvironment(dataset: string, dir: string): Promise<EnvironmentRecord | undefined> {
  return readEnvironment(join(dataset, REPOSITORIES, dir)).catch(ifDamaged);
}

export function openProject(
  { context, report, target }: RepositoryRun,
  source: Source,
  environment: EnvironmentRecord,
): Promise<Project> {
  const { runtime, options } = context;
  return python
    .open(runtime, environment, {
      source: source.tree,
      python: options.python,
      warn: report.warn,
    })
    .catch(explaining(target, source));
}
