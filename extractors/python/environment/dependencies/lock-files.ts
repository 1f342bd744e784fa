import { z } from 'zod';
import { unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import { parseIfValid } from '../../../../base/json.js';
import { filesIn, readText } from '../../../shared/config/files.js';
import { listAt, stringAt, stringsAt, valueAt } from '../../../shared/config/values.js';
import type { PythonProject } from '../project/project.js';
import { parseToml } from '../project/toml.js';
import { normalizeName } from './requirement.js';

export interface ProjectLock {
  file: string;
  constraints: string[];
}

interface Pin {
  name: string;
  version: string | undefined;
  markers: string[];
}

const LOCKS = [
  /^uv\.lock$/,
  /^poetry\.lock$/,
  /^pdm\.lock$/,
  /^pylock\.toml$/,
  /^pylock\.[^.]+\.toml$/,
  /^Pipfile\.lock$/,
];

const pipfileSection = z.record(z.string(), z.object({ version: z.string().optional() })).default({});
const pipfileLockSchema = z.object({ default: pipfileSection, develop: pipfileSection });

/** The versions that the project's own lock file pins. A workspace keeps that file at its root. */
export function readProjectLock({ tree, folder }: PythonProject): ProjectLock | undefined {
  const [file] = unique([folder, '.']).flatMap((parent) =>
    LOCKS.flatMap((name) => filesIn(tree, parent, name).sort()),
  );
  if (!file) return undefined;

  const text = readText(tree, file) ?? '';
  const pins = file.endsWith('Pipfile.lock') ? pipfilePins(file, text) : tomlPins(file, text);
  const constraints = pins.flatMap(({ name, version, markers }) => {
    if (!version) return [];
    const pin = `${name}==${version}`;
    if (pins.every((other) => other.name !== name || other.version === version)) return [pin];
    // One version for each range of Pythons or platforms.
    if (markers.length === 0 || markers.some((marker) => /\b(extras?|dependency_groups)\b/.test(marker)))
      return [];
    return [`${pin} ; ${markers.map((marker) => `(${marker})`).join(' or ')}`];
  });
  return { file, constraints: unique(constraints) };
}

function tomlPins(file: string, text: string): Pin[] {
  const lock = parseToml(file, text);
  return [...listAt(lock, 'package'), ...listAt(lock, 'packages')].filter(isFromIndex).map((entry) => ({
    name: normalizeName(stringAt(entry, 'name') ?? ''),
    version: stringAt(entry, 'version'),
    markers: ['resolution-markers', 'markers', 'marker'].flatMap((key) => stringsAt(entry, key)),
  }));
}

function pipfilePins(file: string, text: string): Pin[] {
  const lock = parseIfValid(text, pipfileLockSchema);
  if (!lock) throw new FeatcarveError(`${file} is not a valid lock file. Fix it, or choose another ref.`);
  return Object.entries({ ...lock.develop, ...lock.default }).map(([name, { version }]) => ({
    name: normalizeName(name),
    version: version?.replace(/^=+/, ''),
    markers: [],
  }));
}

function isFromIndex(entry: unknown): boolean {
  if (valueAt(entry, 'source') === undefined)
    return !['git', 'path', 'url', 'vcs', 'directory', 'archive'].some((key) => valueAt(entry, key));
  return valueAt(entry, 'source', 'registry') !== undefined || valueAt(entry, 'source', 'type') === 'legacy';
}
