import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readEnvironment } from '../../dataset/files/repository-folder.js';
import { unlessDamaged } from '../../dataset/files/stored-file.js';
import { type EnvironmentRecord, environmentOverrides } from '../../dataset/schema/environment.js';
import { REPOSITORIES } from '../../dataset/schema/layout.js';
import { LANGUAGES, languageOf } from '../../extractors/registry.js';
import type { Project } from '../../extractors/seam/project.js';
import type { RepositoryRun } from '../job/run.js';
import { folderOf } from '../job/target.js';
import type { Source } from '../source/source.js';
import { explaining } from './explain.js';
import { targetsByLanguage } from './languages.js';

/** None where it is missing or damaged. */
export function storedEnvironment(
  { settings, target }: RepositoryRun,
  source: Source,
): Promise<EnvironmentRecord | undefined> {
  const reading = readEnvironment(join(settings.out, REPOSITORIES, folderOf(target, source)));
  return unlessDamaged(reading.then((environment) => languageOf(environment) && environment));
}

/** `stored` wins if it is what was asked for: newer releases must not replace the packages of verified tasks. */
export async function lockEnvironment(
  { context, target, settings, report }: RepositoryRun,
  source: Source,
  stored?: EnvironmentRecord,
): Promise<EnvironmentRecord> {
  report.stage('environment');
  const language = LANGUAGES[target.language ?? targetsByLanguage(target, source.tree, settings)[0].language];
  const request = { python: settings.python, overrides: environmentOverrides(target.overrides) };
  const fits =
    stored &&
    !settings.update &&
    language.satisfies(stored.settings, request) &&
    isDeepStrictEqual(environmentOverrides(stored.settings.overrides), request.overrides);
  const lock = (): Promise<EnvironmentRecord> =>
    language.lock(context.runtime, { ...source, ...request, warn: report.warn });
  const found = fits ? stored : await context.inSlot(lock, true).catch(explaining(target, source));
  return { ...found, settings: { ...found.settings, overrides: target.overrides } };
}

export function openProject(
  { context, target, settings, report }: RepositoryRun,
  source: Source,
  environment: EnvironmentRecord,
): Promise<Project> {
  const request = { source: source.tree, python: settings.python, warn: report.warn };
  return context
    .inSlot(() => languageOf(environment).open(context.runtime, environment, request), true)
    .catch(explaining(target, source));
}
