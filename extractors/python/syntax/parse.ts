import type { TreeCursor } from 'web-tree-sitter';
import { SourceText } from '../../shared/edit/source-text.js';
import { type LogicalLine, logicalLines } from './logical-lines.js';
import { withSyntaxTree } from './parser.js';
import { respell } from './respell.js';
import { type AstNode, descendants } from './tree.js';
import { findUnreadable, masked, type StatementRange } from './unreadable.js';

/**
 * The tree of a module that Python accepts. A statement that the grammar cannot read is a node of the type
 * `unread`, which holds only its names, strings and imports. Undefined if even that does not help.
 */
export function parse(text: string): AstNode | undefined {
  return parseWhole(text) ?? parseAround(respell(text), new SourceText(Buffer.from(text)));
}

/** All nodes of a module in source order, or none if it cannot be parsed. */
export function parseNodes(text: string, enter?: (node: AstNode) => boolean): AstNode[] {
  const root = parse(text);
  return root ? [...descendants(root, enter)] : [];
}

function parseWhole(text: string): AstNode | undefined {
  return withSyntaxTree(text, (root) => {
    if (root.hasError) return undefined;
    const cursor = root.walk();
    try {
      return copy(cursor);
    } finally {
      cursor.delete();
    }
  });
}

function copy(cursor: TreeCursor): AstNode {
  const node: AstNode = {
    type: cursor.nodeType,
    field: cursor.currentFieldName ?? undefined,
    named: cursor.nodeIsNamed,
    start: cursor.startIndex,
    end: cursor.endIndex,
    row: cursor.startPosition.row,
    endRow: cursor.endPosition.row,
    children: [],
  };
  if (node.type === 'string_content' || !cursor.gotoFirstChild()) return node;
  do {
    if (cursor.nodeType !== 'comment' && cursor.nodeType !== 'line_continuation')
      node.children.push(copy(cursor));
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();

  // The grammar counts trailing comments as part of a block; Python does not.
  const last = node.children.at(-1);
  return last ? { ...node, end: last.end, endRow: last.endRow } : node;
}

function parseAround(text: string, source: SourceText): AstNode | undefined {
  const spans = findUnreadable(text, logicalLines(text));
  const unread = new Map(spans.map((span) => [span.start, span]));
  const restore = (node: AstNode): AstNode => {
    const span = node.type === 'expression_statement' ? unread.get(node.start) : undefined;
    const own = span ? unreadNode(span, text) : node;
    const rows = { row: source.rowAt(own.start), endRow: source.rowAt(own.end) };
    return { ...own, ...rows, children: own.children.map(restore) };
  };
  const root = parseWhole(masked(text, spans));
  return root && restore(root);
}

function unreadNode(span: StatementRange, text: string): AstNode {
  return { ...leaf('unread', span), children: span.lines.flatMap((line) => partsOf(line, text)) };
}

function partsOf({ tokens, end }: LogicalLine, text: string): AstNode[] {
  const start = tokens.find((token) => /^(from|import)$/.test(token.text))?.start ?? end;
  const isImport = tokens.some((token) => token.text === 'import');
  const imports = (isImport && parseWhole(text.slice(start, end))?.children) || [];
  const words = tokens.flatMap((token, index) => {
    if (imports.length > 0 && token.start >= start) return [];
    if (/["']$/.test(token.text)) return leaf('string_content', token);
    const field = tokens[index - 1]?.text === '.' ? 'attribute' : undefined;
    return /^[\p{L}_]/u.test(token.text) ? { ...leaf('identifier', token), field } : [];
  });
  return [...words, ...imports.map((node) => shifted(node, start))];
}

function leaf(type: string, { start, end }: { start: number; end: number }): AstNode {
  return { type, field: undefined, named: true, start, end, row: 0, endRow: 0, children: [] };
}

function shifted(node: AstNode, by: number): AstNode {
  const children = node.children.map((child) => shifted(child, by));
  return { ...node, start: node.start + by, end: node.end + by, children };
}
