import { type LogicalLine, logicalLines, type Token } from './logical-lines.js';

/**
 * Text for the parser alone, in which syntax that the grammar lacks is swapped for the nearest that it has.
 * It is as long as the original, and every name stays in its place. Row numbers may change.
 */
export function respell(text: string): string {
  let result = '';
  for (const line of logicalLines(text)) result += text.slice(result.length, line.start) + respellLine(line);
  return result + text.slice(result.length);
}

function respellLine({ start, end, tokens }: LogicalLine): string {
  const swaps = new Map([...typeDefaults(tokens), ...unpackings(tokens), ...lazyImports(tokens)]);
  // All goes on one row: the grammar can take a continuation that is indented less for the end of a block.
  let result = '';
  for (const token of tokens) {
    const text = swaps.get(token) ?? token.text;
    if (text) result += ' '.repeat(token.start - start - result.length) + text;
  }
  return result.padEnd(end - start);
}

type Swap = [token: Token, text: string];

/** In `def f[T = int]`, the default becomes one more parameter. */
function* typeDefaults(tokens: readonly Token[]): Generator<Swap> {
  let inParameters = false;
  for (const [index, token] of tokens.entries()) {
    if (token.depth === 0) {
      const [keyword, name] = [tokens[index - 2]?.text ?? '', tokens[index - 1]?.text ?? ''];
      inParameters = token.text === '[' && /^(def|class|type)$/.test(keyword) && /^[\p{L}_]/u.test(name);
    } else if (inParameters && token.depth === 1) {
      if (token.text === '=') yield [token, ','];
      if (token.text === '*' && tokens[index - 1]?.text === '=') yield [token, ''];
    }
  }
}

/** `[*row for row in rows]` and `*args: *tuple[int, ...]` lose a star. */
function* unpackings(tokens: readonly Token[]): Generator<Swap> {
  const firstAtDepth: (Token | undefined)[] = [];
  for (const [index, token] of tokens.entries()) {
    const first = firstAtDepth[token.depth];
    if (token.text === 'for' && first && /^\*+$/.test(first.text)) yield [first, ''];
    if (token.text === '*' && token.depth > 0 && tokens[index - 1]?.text === ':') yield [token, ''];
    if (/^[([{]$/.test(token.text)) firstAtDepth[token.depth + 1] = tokens[index + 1];
  }
}

/** The keyword moves up, so that the statement starts where it did. */
function* lazyImports(tokens: readonly Token[]): Generator<Swap> {
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    const startsStatement = /^[;:]$/.test(tokens[index - 1]?.text ?? ';');
    if (token.text !== 'lazy' || !startsStatement || !next || !/^(import|from)$/.test(next.text)) continue;
    yield [token, next.text];
    yield [next, ''];
  }
}
