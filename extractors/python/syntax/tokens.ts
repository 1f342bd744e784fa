import type { CodeToken } from '../../seam/codebase.js';

/** Unlike Python's own, it reads fragments and prose: a quote that nothing closes, or that follows a word, is a symbol. */
const TOKEN = new RegExp(
  [
    '#(?<comment>.*)',
    String.raw`(?<![\p{L}\d_])(?<prefix>[rbuft]{0,2})(?:(?<long>"""|''')(?<lines>(?:\\[^]|[^\\])*?)\k<long>|(?<quote>["'])(?<line>(?:\\[^]|[^\\\n])*?)\k<quote>)`,
    String.raw`(?<number>\d\w*(?:\.\d\w*)?)`,
    String.raw`(?<word>[\p{L}_][\p{L}\d_]*)`,
    String.raw`[-+*/%|&=!<>:]=|[^\s\\]`,
  ].join('|'),
  'giu',
);
const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global
  if import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);
const FIELD = /(?<!\{)\{([^{}]+)\}/g;
/** The keywords after which names are bound, and what ends those names. */
const BINDERS: Record<string, RegExp> = {
  for: /^in$/,
  lambda: /^:$/,
  def: /^\)$/,
  class: /^[(:]$/,
  as: /^[,:]$/,
};

export function tokenize(text: string): CodeToken[] {
  const tokens = [...text.matchAll(TOKEN)].map(tokenOf);
  let statement: CodeToken[] = [];
  let depth = 0;
  let endOfNames: RegExp | undefined;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (depth === 0 && text.slice(before?.end, token.start).includes('\n')) {
      statement = [];
      endOfNames = undefined;
    }
    if (token.kind === 'variable') {
      // A full stop is followed by a space.
      if (isSymbol(before, '.') && before?.end === token.start) token.kind = 'member';
      else if (endOfNames) token.binds = true;
      else if (depth > 0 && isSymbol(after, '=')) token.kind = 'label';
      else if (depth === 0 && !isSymbol(after, '.[(')) statement.push(token);
    } else if (token.kind === 'keyword' || token.kind === 'symbol') {
      endOfNames = BINDERS[token.text] ?? (endOfNames?.test(token.text) ? undefined : endOfNames);
      if (isSymbol(token, '([{')) depth++;
      if (isSymbol(token, ')]}')) depth = Math.max(0, depth - 1);
      if (depth === 0 && token.text === '=') for (const target of statement) target.binds = true;
    }
  }
  return tokens;
}

function isSymbol(token: CodeToken | undefined, among: string): boolean {
  return token?.kind === 'symbol' && among.includes(token.text);
}

function tokenOf({ 0: whole, index, groups = {} }: RegExpExecArray): CodeToken {
  const place = { start: index, end: index + whole.length };
  const { comment, prefix = '', lines, line, number, word } = groups;
  if (comment !== undefined) return { kind: 'comment', text: comment.trim(), ...place };
  if (number) return { kind: 'number', text: number.replaceAll('_', ''), ...place };
  if (word) return { kind: KEYWORDS.has(word) ? 'keyword' : 'variable', text: word, ...place };
  const content = lines ?? line;
  if (content === undefined) return { kind: 'symbol', text: whole, ...place };

  // A raw string and an escaped one differ only in their number of backslashes.
  const text = content.replace(/\\+(["']?)/g, (_, quote) => quote || '\\');
  if (!/[ft]/i.test(prefix)) return { kind: 'text', text, ...place };
  const fields = [...text.matchAll(FIELD)].map(([, code = '']) =>
    code.replace(/(![rsa])?(:[^\])'"]*)?$/, ''),
  );
  return { kind: 'text', text: text.replace(FIELD, '{}'), fields, ...place };
}
