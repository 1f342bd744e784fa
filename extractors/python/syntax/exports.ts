import type { ListItem } from './imports.js';
import type { SourceText, Splice } from './source-text.js';
import { betweenBrackets, descendants, field, type Node, namedChildren, plainString } from './tree.js';

/** An entry of `__all__`. One that is not a plain string has an empty name. */
export interface Export extends ListItem {
  name: string;
}

const SEQUENCES = new Set(['list', 'tuple', 'expression_list']);

export function isExports(node: Node, source: SourceText): boolean {
  return node.type === 'expression_statement' && /^__all__\b/.test(source.slice(node));
}

/** The first list that the statement spells out, or the name that it appends. */
export function readExports(
  node: Node,
  source: SourceText,
): { listed: Export[]; brackets: Splice | undefined } {
  const [expression] = node.children;
  const list = source.slice(node).startsWith('__all__.append')
    ? field(expression, 'arguments')
    : [...descendants(node)].find(({ type }) => SEQUENCES.has(type));
  return {
    listed: namedChildren(list).map((item) => ({
      start: item.start,
      end: item.end,
      row: item.row,
      name: plainString(item, source.text) ?? '',
    })),
    brackets: list && betweenBrackets(list),
  };
}
