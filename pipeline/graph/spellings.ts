import type { Tree } from '../../tree/tree.js';
import { isDocument } from './documents.js';
import type { Graph, Node } from './graph.js';

const MAX_BYTES = 1 << 20;

/** A place where a file spells out a name as text, which no parser follows. */
export interface Spelling {
  text: string;
  file: string;
  /** The definition around it, if the file is code. */
  node: Node | undefined;
}

/** Every match of a pattern's first group, in any text file but the documents. */
export function findSpellings({ codebase, nodes }: Graph, tree: Tree, pattern: RegExp): Spelling[] {
  return [...tree].flatMap(([file, { bytes }]) => {
    const isProse = isDocument(file) && !codebase.conventions.templates?.isTemplate(file);
    if (isProse || bytes.length > MAX_BYTES || bytes.includes(0)) return [];
    const content = bytes.toString();
    let [line, counted] = [1, 0];
    return [...content.matchAll(pattern)].map(({ 1: text = '', index }) => {
      line += content.slice(counted, index).split('\n').length - 1;
      counted = index;
      return { text, file, node: nodes.get(codebase.locate({ file, line, name: '' }) ?? '') };
    });
  });
}
