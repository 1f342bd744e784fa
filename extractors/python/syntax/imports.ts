import type { ListItem } from '../../shared/edit/lists.js';
import { type AstNode, field, namedChildren } from './tree.js';

/** One name that an import statement binds. */
export interface Import extends ListItem {
  /** The name that it binds, or `*`. */
  local: string;
  /** The number of leading dots. */
  level: number;
  module: string[];
  /** What `from module import` takes from it. */
  name: string | undefined;
  hasAlias: boolean;
}

export function isImport(node: AstNode): boolean {
  return node.type === 'import_statement' || node.type === 'import_from_statement';
}

export function readImports(statement: AstNode, text: string): Import[] {
  const words = (node: AstNode | undefined): string[] =>
    namedChildren(node).map((part) => text.slice(part.start, part.end));
  const origin = field(statement, 'module_name');
  const isRelative = origin?.type === 'relative_import';
  const level = isRelative ? (origin.children[0]?.children.length ?? 0) : 0;
  const from = words(isRelative ? origin.children[1] : origin);

  return statement.children
    .filter((child) => child.field === 'name' || child.type === 'wildcard_import')
    .map((item) => {
      const alias = field(item, 'alias');
      const path = item.type === 'wildcard_import' ? ['*'] : words(alias ? field(item, 'name') : item);
      return {
        start: item.start,
        end: item.end,
        row: item.row,
        local: alias ? text.slice(alias.start, alias.end) : (path[0] ?? ''),
        level,
        module: origin ? from : path,
        name: origin ? path[0] : undefined,
        hasAlias: alias !== undefined,
      };
    });
}
