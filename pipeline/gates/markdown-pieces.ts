/** A part of a Markdown text. */
export interface Piece {
  /** A `span` is inline code. A `session` is what is typed in a block with prompts, and `output` is any other block's text. */
  kind: 'prose' | 'span' | 'code' | 'session' | 'output';
  text: string;
  /** Of its start, from 1. */
  line: number;
}

export interface CodeStyle {
  codeFence: string;
  otherFences?: readonly string[];
  prompt?: RegExp;
}

const BLOCK = /^[ \t>]*(?:[-*] +)?((`|~)\2{2,})([^`\n]*)\n(.*?)(?:^[ \t>]*\1\2*[ \t]*$|(?!.))/gms;
const SPAN = /(?<![`\\])(`+)(?!`)((?:[^\n]|\n(?!\s*\n))+?)(?<!`)\1(?!`)/g;

/** Divides a text into code and prose. What is taken out of a piece leaves its lines, so that they can be counted. */
export function piecesOf(markdown: string, style: CodeStyle): Piece[] {
  const pieces: Piece[] = [];
  const text = markdown.replace(/\r\n?/g, '\n').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const outside = text.replace(BLOCK, (whole, _fence, _mark, label: string, content: string, at: number) => {
    pieces.push(...blockPieces(label.trim().toLowerCase(), content, lineAt(text, at) + 1, style));
    return emptied(whole);
  });
  const prose = outside.replace(SPAN, (whole, _marks, content: string, at: number) => {
    pieces.push({ kind: 'span', text: content.trim(), line: lineAt(outside, at) });
    return `¶${emptied(whole)}`;
  });
  const plain = prose.replace(/^ *#+ /gm, '').replace(/\\(?=[_*[\]<>])/g, '');
  return [...pieces, { kind: 'prose', text: plain, line: 1 }];
}

export function lineAt(text: string, position: number): number {
  return text.slice(0, position).split('\n').length;
}

function blockPieces(
  label: string,
  text: string,
  line: number,
  { codeFence, otherFences = [], prompt }: CodeStyle,
): Piece[] {
  const lines = text.split('\n');
  if (!prompt || !lines.some((each) => prompt.test(each)))
    return [
      { kind: codeFence.startsWith(label) || otherFences.includes(label) ? 'code' : 'output', text, line },
    ];
  const typed = lines.map((each) => (prompt.test(each) ? each.replace(prompt, '') : ''));
  const printed = lines.map((each) => (prompt.test(each) ? '' : each));
  return [
    { kind: 'session', text: typed.join('\n'), line },
    { kind: 'output', text: printed.join('\n'), line },
  ];
}

function emptied(text: string): string {
  return text.replace(/[^\n]/g, '');
}
