import type { StubBehaviour } from '../../seam/codebase.js';
import type { Splice } from '../../shared/edit/source-text.js';
import { type Declaration, functionsOf } from '../graph/symbols.js';
import type { CodeText } from '../syntax/code-text.js';
import { isFunction, type Range, unwrap } from '../syntax/tree.js';

const STUB_CODE: Record<StubBehaviour, string> = {
  raise: "throw new Error('Not implemented');",
  'return-nothing': 'return;',
};

/** The bodies that a stub loses. A class has one if it is written as a function. */
export function bodiesOf(symbol: Declaration): Range[] {
  const constructors = symbol.pieces.flatMap(({ value }) => (value ? unwrap(value) : [])).filter(isFunction);
  return (symbol.definition.kind === 'class' ? constructors : functionsOf(symbol)).flatMap(
    ({ body }) => body ?? [],
  );
}

/** Takes a definition's body and its documentation, in the workspace that an agent gets. */
export function hollow(symbol: Declaration): Splice[] {
  const { source } = symbol.module;
  const documentation = symbol.pieces.map(({ node }) => ({
    start: source.extentOf(node).start,
    end: source.rangeOf(node).start,
  }));
  const bodies = bodiesOf(symbol).map((body): Splice => {
    // An arrow function's expression may start on the next line.
    const start = source.text[body.start] === '{' ? body.start : source.previousCode(body.start);
    const lead = start === body.start ? '' : ' ';
    if (symbol.definition.kind === 'class') return { start, end: body.end, text: `${lead}{}` };
    const outer = source.newline + source.indentation(source.rowAt(start));
    return {
      start,
      end: body.end,
      text: `${lead}{${outer}${indentUnit(source)}${inStyleOf(source)}${outer}}`,
    };
  });
  return [...documentation, ...bodies];
}

/** Ends a function before its first statement, for a gate. Nobody reads the result, so the body may stay. */
export function bypass(symbol: Declaration, behaviour: StubBehaviour): Splice[] {
  return functionsOf(symbol).flatMap(({ body }): Splice[] => {
    if (!body) return [];
    return body.type === 'BlockStatement'
      ? [{ start: body.start + 1, end: body.start + 1, text: STUB_CODE[behaviour] }]
      : [{ start: body.start, end: body.end, text: `{${STUB_CODE[behaviour]}}` }];
  });
}

function indentUnit({ text }: CodeText): string {
  return /\{\r?\n([ \t]+)[^\s*]/.exec(text)?.[1] ?? '  ';
}

function inStyleOf(source: CodeText): string {
  const code = hasSemicolons(source) ? STUB_CODE.raise : STUB_CODE.raise.slice(0, -1);
  return source.text.split('"').length > source.text.split("'").length ? code.replaceAll("'", '"') : code;
}

export function hasSemicolons({ text }: CodeText): boolean {
  return /;\r?$/m.test(text);
}
