// Which Node.js a project should get.

import semver from 'semver';
import { unique } from '../../../../base/collections.js';
import { UsageError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, readText, withParents } from '../../../shared/config/files.js';
import { stringAt } from '../../../shared/config/values.js';
import { readManifest } from '../project/manifest.js';

/** The oldest that featcarve's programs run on. */
export const OLDEST = 18;
const WITHOUT_A_DAY = 22;

export interface NodePreference {
  /** The best first. */
  majors: number[];
  /** What the project says that it needs. */
  range?: string;
  /** The user's own choice, which nothing replaces: a version or a path. */
  demanded?: string;
}

/** A pinned version, then those of CI, then the long-term release of the commit's day. */
export function preferenceOfProject(
  tree: Tree,
  folder: string,
  { inCi, day, demanded }: { inCi: readonly string[]; day?: string; demanded?: string },
): NodePreference {
  const folders = withParents(folder);
  const pinned = folders.flatMap((each) => [
    ...['.nvmrc', '.node-version'].map((name) => readText(tree, joinPath(each, name))),
    stringAt(readManifest(tree, each), 'volta', 'node'),
  ]);
  const engines = folders.map((each) => stringAt(readManifest(tree, each), 'engines', 'node')).find(Boolean);
  const range = semver.validRange(engines) ? engines : undefined;
  const ofDay = day ? longTermOn(day) : WITHOUT_A_DAY;
  const tested = majorsIn(inCi).filter((major) => major % 2 === 0 && major <= ofDay);
  const fallbacks = [Math.max(ofDay, OLDEST), ofDay + 2, ofDay - 2];
  const majors = unique([...majorsIn(pinned), ...tested.sort((a, b) => b - a), ...fallbacks]).filter(
    (major) => major >= OLDEST,
  );
  const allowed = majors.filter((major) => !range || semver.intersects(range, `${major}.x`));
  const least = (range && semver.minVersion(range)?.major) || 0;
  return {
    majors: allowed.length > 0 ? allowed : [...(least >= OLDEST ? [least] : []), ...majors],
    range,
    demanded,
  };
}

/** An even release gets long-term support in October: 20 in 2023, and 22 in 2024. */
function longTermOn(day: string): number {
  const [year = 0, month = 0] = day.split('-').map(Number);
  return 2 * (year - (month > 10 ? 2013 : 2014));
}

function majorsIn(texts: readonly (string | undefined)[]): number[] {
  return texts.flatMap((text) => /(?:^|node:)\s*v?(\d+)/.exec(text ?? '')?.[1] ?? []).map(Number);
}

export function imageFor({ majors, demanded }: NodePreference): string {
  if (demanded?.includes('/'))
    throw new UsageError(
      `Docker cannot use ${demanded}, a program of this machine. Give "node" as a version, such as 22.`,
    );
  return `node:${demanded?.replace(/^v/, '') ?? majors[0] ?? WITHOUT_A_DAY}-slim`;
}
