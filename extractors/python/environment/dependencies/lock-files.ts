import { joinPath, type Project, readText } from '../project/project.js';
import { listAt, parseToml, stringAt, stringsAt, valueAt } from '../project/toml.js';
import { normalizeName } from './requirement.js';

export interface ProjectLock {
  file: string;
  constraints: string[];
}

/** The versions that the project's own lock file pins. A workspace keeps that file at its root. */
export function readProjectLock({ tree, folder }: Project): ProjectLock | undefined {
  const file = [folder, '.']
    .flatMap((parent) => ['uv.lock', 'poetry.lock', 'pdm.lock'].map((name) => joinPath(parent, name)))
    .find((path) => tree.has(path));
  if (!file) return undefined;

  const packages = listAt(parseToml(file, readText(tree, file) ?? ''), 'package').filter(isFromIndex);
  const nameOf = (entry: unknown): string => normalizeName(stringAt(entry, 'name') ?? '');
  const constraints = packages.flatMap((entry) => {
    const version = stringAt(entry, 'version');
    if (!version) return [];
    const pin = `${nameOf(entry)}==${version}`;
    if (packages.every((other) => nameOf(other) !== nameOf(entry) || stringAt(other, 'version') === version))
      return [pin];
    // One version for each range of Pythons or platforms.
    const markers = ['resolution-markers', 'markers', 'marker'].flatMap((key) => stringsAt(entry, key));
    if (markers.length === 0 || markers.some((marker) => /\bextra\b/.test(marker))) return [];
    return [`${pin} ; ${markers.map((marker) => `(${marker})`).join(' or ')}`];
  });
  return { file, constraints: [...new Set(constraints)] };
}

function isFromIndex(entry: unknown): boolean {
  if (valueAt(entry, 'source') === undefined)
    return !['git', 'path', 'url'].some((key) => valueAt(entry, key));
  return valueAt(entry, 'source', 'registry') !== undefined || valueAt(entry, 'source', 'type') === 'legacy';
}
