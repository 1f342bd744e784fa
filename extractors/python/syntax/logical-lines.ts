// Python's tokens and indentation change far more slowly than its grammar, so they can divide any file.

export interface Token {
  text: string;
  start: number;
  end: number;
  /** The number of brackets around it. A bracket is outside itself. */
  depth: number;
}

/** A line with its continuations, and without comments. */
export interface LogicalLine {
  indent: number;
  start: number;
  end: number;
  tokens: Token[];
}

/** A gap, a string's opening, a word, or an operator. */
const TOKEN = /([ \t\f\r\uFEFF]+|\\\r?\n|#[^\n]*)|([a-zA-Z]*)("""|'''|"|')|[\w\P{ASCII}]+|\*\*|[=!<>]=|./suy;

export function logicalLines(text: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  let line: LogicalLine | undefined;
  for (const token of tokensFrom(text, 0)) {
    const { start, end } = token;
    if (token.text === '\n') {
      if (token.depth === 0) line = undefined;
    } else if (line) {
      line.tokens.push(token);
      line.end = end;
    } else {
      line = { indent: indentBefore(text, start), start, end, tokens: [token] };
      lines.push(line);
    }
  }
  return lines;
}

function indentBefore(text: string, position: number): number {
  let width = 0;
  while (/[ \t]/.test(text.charAt(position - width - 1))) width++;
  return width;
}

function* tokensFrom(text: string, position: number): Generator<Token> {
  let depth = 0;
  for (let end = position; end < text.length; ) {
    const start = end;
    TOKEN.lastIndex = start;
    const [match = ' ', gap, prefix = '', quote] = TOKEN.exec(text) ?? [];
    end += match.length;
    if (gap) continue;
    if (quote) end = endOfString(text, end, quote, /[ft]/i.test(prefix));
    if (/^[)\]}]$/.test(match)) depth--;
    yield { text: text.slice(start, end), start, end, depth };
    if (/^[([{]$/.test(match)) depth++;
  }
}

function endOfString(text: string, start: number, quote: string, hasFields: boolean): number {
  let position = start;
  while (position < text.length && !text.startsWith(quote, position)) {
    if (/^(\\[^{]|\{\{)/.test(text.slice(position, position + 2))) position += 2;
    else if (hasFields && text[position] === '{') position = endOfField(text, position + 1);
    else position++;
  }
  return Math.min(position + quote.length, text.length);
}

/** A field holds code, which may use the string's own quotes, and then a format, which is text again. */
function endOfField(text: string, start: number): number {
  for (const token of tokensFrom(text, start)) {
    if (token.depth < 0) return token.end;
    if (token.depth === 0 && token.text === ':') return endOfString(text, token.end, '}', true);
  }
  return text.length;
}
