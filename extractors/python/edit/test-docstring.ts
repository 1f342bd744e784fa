import type { Splice } from '../../shared/edit/source-text.js';
import type { Module } from '../syntax/statement.js';

const LIST_ITEM = /^\s*([-*]|\d+[.)]) \S/m;
/** A doctest is a test, and a licence numbers its conditions. */
const MUST_STAY = />>>|copyright|licen[cs]e/i;

/** A list in a test file's docstring is of its tests. Once some are hidden, only the first paragraph is true. */
export function keepSummary({ body, source }: Module): Splice[] {
  const statement = body.statements.find(({ kind }) => kind === 'docstring');
  if (!statement) return [];
  const rows = source.rows(statement.firstRow, statement.lastRow);
  const text = source.slice(rows);
  const parts = /^(?<summary>\s*[rRuU]?(?<quote>"""|''')\s*\S.*?)\r?\n[ \t]*\r?\n(?<rest>.*)\k<quote>/s.exec(
    text,
  );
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
