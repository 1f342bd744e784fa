import { unique } from '../../base/collections.js';
import { codeSpan } from '../../base/markdown.js';
import type { Piece } from '../gates/markdown-pieces.js';
import type { Material } from './material.js';

/** From a name to its closing bracket, with a text or a number between them. */
const CALL_WITH_VALUES = /[\p{L}_][\p{L}\d_]*\(.*(?:'|(?<![\p{L}_\d])\d).*\)/u;
/** What a mock replaces is a demand, and no example. */
const DOTTED_NAME = /^[\p{L}_]\w*(\.[\p{L}_]\w*)+$/u;
/** An input and its result stand this close in a test. */
const LINES_APART = 5;

const ADVICE = 'State the rule, with placeholders or with values of your own.';

/**
 * Gives a function that says how a fact gives a hidden test away: with one of its calls, or with two of its values.
 * What the generated statement has is within the ration of examples, and what the code has is no test's own.
 */
export function copyFinder({ files, trees }: Material): (pieces: readonly Piece[]) => string | undefined {
  const added = files.testsPatch
    .toString()
    .split('\n')
    .flatMap((line) => (line.startsWith('+') ? plain(line.slice(1)) : []));
  const tests = added.join('');
  const told = plain(`${files.specs.full}\n${files.goldPatch}`);
  const isOwn = (text: string): boolean =>
    !told.includes(plain(text)) && ![...trees.workspace.values()].some(({ bytes }) => bytes.includes(text));

  return (pieces) => {
    const quoted = pieces.flatMap(({ kind, text }) => (kind === 'prose' ? [] : text.split('\n')));
    const call = quoted
      .flatMap((text) => CALL_WITH_VALUES.exec(text.replaceAll('"', "'"))?.[0] ?? [])
      .find((text) => tests.includes(plain(text)) && isOwn(text));
    if (call) return `${codeSpan(call)} is a call from a hidden test. ${ADVICE}`;

    const values = unique(quoted.map((text) => text.trim().replace(/^(['"])(.*)\1$/, '$2')))
      .filter((text) => text !== '' && !DOTTED_NAME.test(text))
      .map((text) => ({
        text,
        lines: added.flatMap((line, at) => (line.includes(`'${plain(text)}'`) ? at : [])),
      }))
      .filter(({ text, lines }) => lines.length > 0 && isOwn(text));
    for (const [index, first] of values.entries()) {
      const second = values
        .slice(index + 1)
        .find(({ lines }) => lines.some((a) => first.lines.some((b) => Math.abs(a - b) <= LINES_APART)));
      if (second)
        return `${codeSpan(first.text)} and ${codeSpan(second.text)} are a hidden test's values. ${ADVICE}`;
    }
    return undefined;
  };
}

/** The same however it is spaced and quoted. */
function plain(code: string): string {
  return code.replace(/\s+/g, '').replaceAll('"', "'");
}
