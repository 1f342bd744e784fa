import type { ListItem } from '../../shared/edit/lists.js';
import type { SourceText, Splice } from '../../shared/edit/source-text.js';
import { type AstNode, betweenBrackets, descendants, field, namedChildren, plainString } from './tree.js';

/** An entry of `__all__`. One that is not a plain string has an empty name. */
export interface ExportedName extends ListItem {
  name: string;
}

const SEQUENCES = new Set(['list', 'tuple', 'expression_list']);

export function isExports(node: AstNode, source: SourceText): boolean {
  return node.type === 'expression_statement' && /^__all__\b/.test(source.slice(node));
}

/** The first list that the statement spells out, or the name that it appends. */
export function readExports(
  node: AstNode,
  source: SourceText,
): { listed: ExportedName[]; brackets?: Splice } {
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
