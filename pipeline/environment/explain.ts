import { stringify } from 'yaml';
import { unique } from '../../base/collections.js';
import { FeatcarveError, rescue } from '../../base/errors.js';
import { cachePath } from '../../base/locations.js';
import { replaceFile } from '../../base/replace-file.js';
import type { Overrides } from '../../dataset/schema/environment.js';
import { storedName } from '../../dataset/schema/language-name.js';
import { type Cure, ProjectError } from '../../extractors/seam/cure.js';
import { folderOf, type Target } from '../job/target.js';
import type { Source } from '../source/source.js';

export interface SetupFailure {
  problem: string;
  cure: Cure | undefined;
  log: string;
}

/** A cure gives these lists whole. It adds to any other. */
const REPLACED = ['install', 'services', 'setup', 'pass_env', 'tests'];

/** The problem, its cure, where the whole log is, and the entry to try. */
export async function explain(
  target: Target,
  source: Source,
  { problem, cure, log }: SetupFailure,
): Promise<string> {
  const lines = [problem, ...(cure ? [cure.advice] : [])];
  if (log.trim() !== '') {
    const path = cachePath('logs', `${folderOf(target, source)}.log`);
    await replaceFile(path, log);
    lines.push(`The whole log is in ${path}`);
  }
  if (cure?.overrides) {
    const { address, ref, language, overrides } = target;
    const entry = {
      repo: address.url,
      ref,
      language: storedName(language),
      ...withCure(overrides, cure.overrides),
    };
    const yaml = stringify({ repos: [entry] }, { lineWidth: 0 }).trimEnd();
    lines.push('Try this in repos.yaml, with "featcarve extract --config repos.yaml":', '', yaml);
  }
  return lines.join('\n');
}

/** For a `catch`: throws a project's failure again, explained. */
export function explaining(target: Target, source: Source): (error: unknown) => Promise<never> {
  return rescue(ProjectError, async (error) => {
    throw new FeatcarveError(await explain(target, source, error));
  });
}

function withCure(given: Overrides, cure: Overrides): Overrides {
  const lists = Object.entries(cure).flatMap(([key, added]) =>
    Array.isArray(added) && !REPLACED.includes(key) ? [[key, unique([given[key] ?? [], added].flat())]] : [],
  );
  return {
    ...given,
    ...cure,
    ...Object.fromEntries(lists),
    ...(cure.env && { env: { ...given.env, ...cure.env } }),
  };
}
