import { digestOf } from '../../../base/fingerprint.js';
import type { Tree } from '../../../tree/tree.js';

/** Only the bytecode of files that the tree holds: that of the reference solution would give it away. */
export function bytecodeFor(tree: Tree, compiled: Tree): Tree {
  const sources = [...tree].filter(([path]) => path.endsWith('.py'));
  const present = new Set(sources.map(([, { bytes }]) => digestOf(bytes)));
  return new Map([...compiled].filter(([name]) => present.has(name.split('.', 1)[0] ?? '')));
}
