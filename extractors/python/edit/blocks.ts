import type { Splice } from '../syntax/source-text.js';
import type { Block, Statement } from '../syntax/statement.js';
import { cutLines, type Page, type Span } from './lines.js';

/** Deletes the removed statements of a module, or of a block within `holder`. */
export function cutBlock(
  page: Page,
  block: Block,
  holder: Statement | undefined,
  isRemoved: (statement: Statement) => boolean,
): Splice[] {
  const { source } = page;
  const { statements, firstRow } = block;
  const spans = statements.map(
    (statement): Span => ({
      firstRow: statement.firstRow,
      lastRow: statement.lastRow,
      kind: spanKind(statement),
      removed: isRemoved(statement),
    }),
  );
  const splices = cutLines(page, spans, {
    firstRow,
    isFile: !holder,
    isBranch: holder?.kind === 'conditional',
  });

  const [first] = statements;
  if (!holder || !first || !statements.every(isRemoved)) return splices;
  const start = source.startOfRow(firstRow);
  return [
    ...splices,
    { start, end: start, text: `${source.indentation(first.firstRow)}pass${source.newline}` },
  ];
}

function spanKind({ kind, blocks }: Statement): Span['kind'] {
  if (kind === 'function' || kind === 'class') return 'definition';
  const last = blocks.at(-1)?.statements.at(-1);
  return last && spanKind(last) === 'definition' ? 'definition' : 'entry';
}
