import { isDeepStrictEqual } from 'node:util';
import type { Dataset } from '../dataset/dataset.js';
import { normaliseSubdir, repositoryDir } from '../dataset/identity.js';
import { type EnvironmentRecord, environmentOverrides, type Overrides } from '../dataset/repository.js';
import type { Project } from '../extractors/extractor.js';
import { python } from '../extractors/python/index.js';
import type { Context, Reporter } from './context.js';
import type { RepositoryRequest } from './options.js';
import { type Address, parseAddress } from './source/address.js';
import { loadSource } from './source/load.js';
import { checkRef } from './source/ref.js';
import type { Source } from './source/source.js';

/** A request whose address and ref are known to be well-formed. */
export interface Target {
  address: Address;
  ref: string | undefined;
  overrides: Overrides;
}

export interface Job {
  context: Context;
  target: Target;
  report: Reporter;
  /** Earlier work, whose commit and locked packages are kept. */
  stored?: Dataset;
}

export interface Prepared {
  environment: EnvironmentRecord;
  project: Project;
}

export function readTarget({ repo, ref, ...overrides }: RepositoryRequest): Target {
  if (ref !== undefined) checkRef(ref);
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return { address: parseAddress(repo), ref, overrides: Object.fromEntries(given) };
}

export async function pinSource(job: Job): Promise<Source> {
  const { context, target, report } = job;
  report.stage('source');
  const source =
    (target.ref === undefined && (await storedSource(job))) ||
    (await loadSource(target.address, { ref: target.ref, signal: context.options.signal }));
  for (const warning of source.warnings) report.warn(warning);
  return source;
}

async function storedSource({ stored, target, report }: Job): Promise<Source | undefined> {
  const subdir = normaliseSubdir(target.overrides.subdir) || null;
  const latest = (await stored?.repositories())
    ?.filter((repository) => repository.url === target.address.url && repository.subdir === subdir)
    .sort((a, b) => a.sequence - b.sequence)
    .at(-1);
  if (!stored || !latest) return undefined;
  const { name, url, commit, license } = latest;
  const { source: tree, environment } = await stored.repository(latest.dir);
  report.note(`keeping the stored commit ${commit.slice(0, 8)}; --update moves to the newest`);
  return { name, url, commit, license, tree, tag: environment.settings.project.version, warnings: [] };
}

export async function prepareProject(job: Job, source: Source): Promise<Prepared> {
  const { context, target, report } = job;
  report.stage('environment');
  const shared = { python: context.options.python, warn: report.warn };
  const overrides = environmentOverrides(target.overrides);
  const found =
    (await storedEnvironment(job, source)) ??
    (await python.resolve(context.runtime, { ...source, overrides, ...shared }));
  const environment = { ...found, settings: { ...found.settings, overrides: target.overrides } };
  const project = await python.open(context.runtime, environment, { source: source.tree, ...shared });
  return { environment, project };
}

/** The stored tasks were verified with these packages, and newer releases must not replace them unasked. */
async function storedEnvironment(
  { stored, target, context }: Job,
  source: Source,
): Promise<EnvironmentRecord | undefined> {
  const dir = repositoryDir({ ...source, subdir: target.overrides.subdir });
  if (!stored || !(await stored.repositories()).some((repository) => repository.dir === dir))
    return undefined;
  const { environment } = await stored.repository(dir);
  const { python: version, overrides } = environment.settings;
  const wanted = context.options.python;
  const isSamePython = wanted === undefined || `${version}.`.startsWith(`${wanted}.`);
  const isSameWish = isDeepStrictEqual(
    environmentOverrides(overrides),
    environmentOverrides(target.overrides),
  );
  return isSamePython && isSameWish ? environment : undefined;
}
