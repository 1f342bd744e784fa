import type { StubBehaviour } from '../../seam/codebase.js';
import type { SourceText, Splice } from '../../shared/edit/source-text.js';
import type { CodeStatement } from '../syntax/statement.js';

// A bare `return` is valid in an asynchronous generator too.
const STUB_CODE: Record<StubBehaviour, string> = {
  raise: 'raise NotImplementedError',
  'return-nothing': 'return',
};

/** Replaces a function's whole body, in the workspace that an agent gets. */
export function replaceBody(source: SourceText, statement: CodeStatement): Splice[] {
  const { code, header, lastRow, decorators } = statement;
  if (!code || decorators.some((decorator) => decorator.endsWith('overload'))) return [];
  const lead = code.ownsLine ? source.newline + source.indentation(code.row) : ' ';
  return [{ start: header.end, end: source.endOfRow(lastRow), text: lead + STUB_CODE.raise }];
}

/** Ends a function before its first statement, for a gate. Nobody reads the result, so the body may stay. */
export function bypassBody(source: SourceText, { code }: CodeStatement, behaviour: StubBehaviour): Splice[] {
  if (!code) return [];
  const separator = code.ownsLine ? source.newline + source.indentation(code.row) : '; ';
  return [{ start: code.start, end: code.start, text: STUB_CODE[behaviour] + separator }];
}
