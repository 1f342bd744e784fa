import type { CodeToken } from '../../seam/codebase.js';

/** Unlike a parser's, it reads fragments and prose: a quote that nothing closes, or that follows a word, is a symbol. */
const TOKEN = new RegExp(
  [
    String.raw`(?<![:\w\\])//(?<comment>.*)`,
    String.raw`(?<![\w/*])/\*(?<block>[^]*?)\*/`,
    String.raw`(?<![\p{L}\d_])(?<quote>["'])(?<line>(?:\\[^]|[^\\\n])*?)\k<quote>`,
    '`(?<template>(?:\\\\[^]|[^\\\\`])*)`',
    String.raw`(?<=(?:^|[(,=:!&|?[{;]|\breturn) ?)(?<pattern>/(?![*/ ])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/[dgimsuvy]*)(?![\w/])`,
    String.raw`(?<number>\d\w*(?:\.\d\w*)?)`,
    String.raw`(?<word>#?[\p{L}_$][\p{L}\d_$]*)`,
    String.raw`[=!]==|=>|&&|\|\||\?\?|\?\.|\.\.\.|\+\+|[-+*/%|&=!<>]=|[^\s\\]`,
  ].join('|'),
  'gmu',
);
const KEYWORDS = new Set(
  `async await break case catch class const continue default delete do else export extends false finally for function
  if import in instanceof let new null of return super switch this throw true try typeof undefined var void while yield`.split(
    /\s+/,
  ),
);
const FIELD = /\$\{((?:[^{}]|\{[^{}]*\})*)\}/g;
const DECLARES = /^(const|let|var|function|class|import|catch)$/;

export function tokenize(text: string): CodeToken[] {
  const tokens = [...text.matchAll(TOKEN)].flatMap(tokensOf);
  let isDeclaring = false;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    const isWord = token.kind === 'variable' || token.kind === 'keyword';
    // A full stop is followed by a space.
    if (isWord && isSymbol(before, '.', '?.') && before?.end === token.start) token.kind = 'member';
    else if (isWord && isSymbol(after, ':') && isSymbol(before, '{', ',')) token.kind = 'label';
    else if (token.kind === 'variable' && (isDeclaring || isSymbol(after, '=', '=>'))) token.binds = true;
    else if (token.kind === 'keyword') isDeclaring = DECLARES.test(token.text);
    else if (token.kind === 'text' || isSymbol(token, '=', ')', ';')) isDeclaring = false;

    if (isSymbol(token, '=>') && isSymbol(before, ')')) {
      let opening = index;
      while (opening > 0 && !isSymbol(tokens[opening], '(')) opening--;
      for (const each of tokens.slice(opening, index)) if (each.kind === 'variable') each.binds = true;
    }
  }
  return tokens;
}

function isSymbol(token: CodeToken | undefined, ...among: string[]): boolean {
  return token?.kind === 'symbol' && among.includes(token.text);
}

function tokensOf({ 0: whole, index, groups = {} }: RegExpExecArray): CodeToken[] {
  const place = { start: index, end: index + whole.length };
  const { comment, block, line, template, pattern, number, word } = groups;
  const comments = comment === undefined ? block?.split('\n') : [comment];
  if (comments)
    return comments.map((each) => ({ kind: 'comment', text: each.replace(/^\s*\*+/, '').trim(), ...place }));
  if (number) return [{ kind: 'number', text: number.replaceAll('_', ''), ...place }];
  if (word) return [{ kind: KEYWORDS.has(word) ? 'keyword' : 'variable', text: word, ...place }];
  const content = line ?? template ?? pattern;
  if (content === undefined) return [{ kind: 'symbol', text: whole, ...place }];

  // A text reads the same whichever quotes it has, and so needs to escape.
  const text = content.replace(/\\+(["'`]?)/g, (_, quote) => quote || '\\');
  if (template === undefined) return [{ kind: 'text', text, ...place }];
  const fields = [...text.matchAll(FIELD)].map(([, code = '']) => code);
  return [{ kind: 'text', text: text.replace(FIELD, '{}'), fields, ...place }];
}
