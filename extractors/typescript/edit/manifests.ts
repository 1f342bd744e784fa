import { posix } from 'node:path';
import { groupBy, lookUp } from '../../../base/collections.js';
import type { Edits, TreeFile } from '../../../tree/tree.js';
import type { LinkedModules } from '../graph/project.js';
import { entriesOf, fieldOf, readJson, writeJson } from '../syntax/json.js';
import { cutNodes } from './splices.js';

/** Takes deleted files out of the `exports` of their packages. */
export function cutManifests({ paths, tree }: LinkedModules, deleted: ReadonlySet<string>): Edits {
  const lost = paths.entries().filter(({ file }) => deleted.has(file));
  const edits = new Map<string, TreeFile>();
  for (const [folder, entries] of groupBy(lost, (entry) => entry.package.folder)) {
    const path = posix.join(folder, 'package.json');
    const file = lookUp(tree, path);
    const json = readJson(file.bytes);
    if (!json) continue;
    const properties = entriesOf(fieldOf(json.root, 'exports'))
      .filter(([key]) => entries.some(({ subpath }) => subpath === key))
      .map(([, , property]) => property);
    const plain = {
      source: json.source,
      lineComment: '//',
      isPermanent: () => true,
      mentionsRemoved: () => false,
    };
    edits.set(path, {
      ...file,
      bytes: writeJson(json.source, cutNodes(plain, json.root, new Set(properties))),
    });
  }
  return edits;
}
