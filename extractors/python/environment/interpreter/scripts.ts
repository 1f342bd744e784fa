import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../../../../base/locations.js';
import { type Tree, textFile } from '../../../../tree/tree.js';

export function scriptPath(name: string): string {
  return packagePath('extractors/python/environment/scripts', name);
}

/** The Python scripts, at the paths where an install's sandbox has them. */
export function scriptTree(): Tree {
  const names = readdirSync(scriptPath('.')).filter((name) => name.endsWith('.py'));
  return new Map(names.map((name) => [`scripts/${name}`, textFile(readFileSync(scriptPath(name), 'utf8'))]));
}
