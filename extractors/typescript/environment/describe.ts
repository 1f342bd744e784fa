import type { Tree } from '../../../tree/tree.js';
import { entriesAt } from '../../shared/config/values.js';
import type { TypeScriptSettings } from '../settings/schema.js';
import { readManifest } from './project/manifest.js';

/** A sentence on what a solution may import. */
export function describeEnvironment(
  source: Tree,
  { node, import_roots: [folder = '.'] }: TypeScriptSettings,
): string {
  const names = entriesAt(readManifest(source, folder), 'dependencies').map(([name]) => name);
  const packages = names.length > 0 ? `and these packages: ${names.join(', ')}` : 'and no package';
  return `It runs on Node.js ${node}, with its built-in modules ${packages}.`;
}
