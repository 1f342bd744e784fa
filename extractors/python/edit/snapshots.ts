import { posix } from 'node:path';
import { groupBy } from '../../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Edits, Tree, TreeFile } from '../../../tree/tree.js';

/** Values are indented, so only an entry's own header starts like this. */
const ENTRY = /(?=^# name: )/m;

/**
 * Takes the hidden tests' entries out of syrupy's shared files. An entry that is left gives an answer away, and
 * syrupy fails a run that does not use it. `rest` is the tree without those tests.
 */
export function hideSnapshots(tree: Tree, rest: Tree, hidden: readonly TestId[]): Edits {
  const edits = new Map<string, TreeFile | null>();
  for (const [module, tests] of groupBy(hidden, fileOfTest)) {
    const { dir, name } = posix.parse(module);
    const path = posix.join(dir, '__snapshots__', `${name}.ambr`);
    const file = tree.get(path);
    if (!file || file.mode === 'symlink') continue;
    const owners = new Set(tests.map((test) => functionOfTest(test).split('::').slice(1).join('.')));
    // Latin-1 keeps every byte as it is.
    const parts = file.bytes.toString('latin1').split(ENTRY);
    const kept = parts.filter((part) => !owners.has(ownerOf(part) ?? ''));
    if (!rest.has(module) || !kept.some(ownerOf)) edits.set(path, null);
    else if (kept.length < parts.length)
      edits.set(path, { ...file, bytes: Buffer.from(kept.join(''), 'latin1') });
  }
  return edits;
}

/** `Class.test`, from a name such as `Class.test[case].1`. */
function ownerOf(entry: string): string | undefined {
  const name = /^# name: ([^[\r\n]*)/.exec(entry)?.[1];
  return (
    name &&
    Buffer.from(name, 'latin1')
      .toString()
      .trim()
      .replace(/\.\d+$/, '')
  );
}
