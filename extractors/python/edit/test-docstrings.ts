import type { Splice } from '../../shared/edit/source-text.js';
import { allStatements, type CodeStatement, type Module } from '../syntax/statement.js';

const LIST_ITEM = /^\s*([-*]|\d+[.)]) \S/m;
/** A doctest is a test, and a licence numbers its conditions. */
const MUST_STAY = />>>|copyright|licen[cs]e/i;
const PARAGRAPHS = /^(?<summary>\s*[rRuU]?(?<quote>"""|''')\s*\S.*?)\r?\n[ \t]*\r?\n(?<rest>.*)\k<quote>/s;

/** A list in a test file's docstring is of its tests. Once some are hidden, only the first paragraph is true. */
export function keepSummary({ body, source }: Module): Splice[] {
  const statement = body.statements.find(({ kind }) => kind === 'docstring');
  if (!statement) return [];
  const rows = source.rows(statement.firstRow, statement.lastRow);
  const parts = PARAGRAPHS.exec(source.slice(rows));
  const { summary = '', quote = '', rest = '' } = parts?.groups ?? {};
  if (!parts || !LIST_ITEM.test(rest) || MUST_STAY.test(rest)) return [];
  const closesOnOwnLine = /\n|["'\\]$/.test(summary);
  return [
    {
      start: rows.start + summary.length,
      end: rows.start + parts[0].length - quote.length,
      text: closesOnOwnLine ? source.newline : '',
    },
  ];
}

/** Drops the docstring of a test or a helper that explains itself by another which is hidden. */
export function dropStaleDocstrings(
  { body, source }: Module,
  survives: (statement: CodeStatement) => boolean,
  mentionsHidden: (text: string) => boolean,
): Splice[] {
  return [...allStatements(body)].filter(survives).flatMap(({ kind, docstring, code, blocks, firstRow }) => {
    const hasMore = code !== undefined || blocks[0]?.statements.slice(1).some(survives);
    if (!docstring || !hasMore || (kind !== 'function' && kind !== 'class')) return [];
    const [first, last] = [source.rowAt(docstring.start), source.rowAt(docstring.end - 1)];
    const [text, rows] = [source.slice(docstring), source.rows(first, last)];
    const ownsLines = first > firstRow && source.slice(rows).trim() === text;
    if (!ownsLines || MUST_STAY.test(text) || !mentionsHidden(text)) return [];
    return source.isBlank(last + 1) ? source.rows(first, last + 1) : rows;
  });
}
