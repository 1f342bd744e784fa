import { cutLines, type EditedFile, type LineSpan } from '../../shared/edit/lines.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { CodeStatement, StatementBlock } from '../syntax/statement.js';

/** Deletes the removed statements of a module, or of a block within `holder`. */
export function cutBlock(
  file: EditedFile,
  block: StatementBlock,
  holder: CodeStatement | undefined,
  isRemoved: (statement: CodeStatement) => boolean,
): Splice[] {
  const { statements, firstRow } = block;
  const spans = statements.map(
    (statement): LineSpan => ({
      firstRow: statement.firstRow,
      lastRow: statement.lastRow,
      kind: spanKind(statement),
      removed: isRemoved(statement),
    }),
  );
  const splices = cutLines(file, spans, {
    firstRow,
    isFile: !holder,
    isBranch: holder?.kind === 'conditional',
  });
  const [first] = statements;
  const isEmptied = holder && first && statements.every(isRemoved);
  return isEmptied ? [...splices, insertPass(file, firstRow, first.firstRow)] : splices;
}

/** For a block that has lost all its statements. The first of them was on `statementRow`. */
export function insertPass({ source }: EditedFile, row: number, statementRow: number): Splice {
  const start = source.startOfRow(row);
  return { start, end: start, text: `${source.indentation(statementRow)}pass${source.newline}` };
}

function spanKind({ kind, blocks }: CodeStatement): LineSpan['kind'] {
  if (kind === 'function' || kind === 'class') return 'definition';
  const last = blocks.at(-1)?.statements.at(-1);
  return last && spanKind(last) === 'definition' ? 'definition' : 'entry';
}
