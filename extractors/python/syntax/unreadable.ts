import type { LogicalLine } from './logical-lines.js';
import { withSyntaxTree } from './parser.js';

/** A whole statement, with its decorators, clauses and blocks. */
export interface StatementRange {
  start: number;
  end: number;
  lines: LogicalLine[];
}

const CLAUSE = /^(elif|else|except|finally)$/;

/** The smallest statements without which the grammar can read the rest. */
export function findUnreadable(text: string, lines: readonly LogicalLine[]): StatementRange[] {
  return statementsOf(lines).flatMap((statement) => {
    if (isReadable(text, statement, [])) return [];
    const inner = blocksOf(statement).flatMap((block) => findUnreadable(text, block));
    return inner.length > 0 && isReadable(text, statement, inner) ? inner : [statement];
  });
}

/** Part of the text, in which each of the statements is one long name. */
export function masked(text: string, spans: readonly StatementRange[], start = 0, end = text.length): string {
  let result = '';
  for (const span of spans)
    result += text.slice(start + result.length, span.start) + '_'.repeat(span.end - span.start);
  return result + text.slice(start + result.length, end);
}

function isReadable(
  text: string,
  { start, end, lines }: StatementRange,
  without: readonly StatementRange[],
): boolean {
  const indent = lines[0]?.indent ?? 0;
  const code = masked(text, without, start - indent, end);
  return withSyntaxTree(`${indent > 0 ? 'if _:\n' : ''}${code}\n`, (root) => !root.hasError);
}

function statementsOf(lines: readonly LogicalLine[]): StatementRange[] {
  const statements: StatementRange[] = [];
  let isDecorated = false;
  for (const line of lines) {
    const last = statements.at(-1);
    const word = line.tokens[0]?.text ?? '';
    if (last && (isDecorated || CLAUSE.test(word) || line.indent > (lines[0]?.indent ?? 0))) {
      last.lines.push(line);
      last.end = line.end;
    } else statements.push({ start: line.start, end: line.end, lines: [line] });
    isDecorated = word === '@';
  }
  return statements;
}

function blocksOf({ lines }: StatementRange): LogicalLine[][] {
  const blocks: LogicalLine[][] = [];
  for (const line of lines) {
    if (line.indent === lines[0]?.indent) blocks.push([]);
    else blocks.at(-1)?.push(line);
  }
  return blocks;
}
