import { isUtf8 } from 'node:buffer';

/** A range of a file's text, and what replaces it. */
export interface Splice {
  start: number;
  end: number;
  text?: string;
}

/**
 * A file as text that turns back into the same bytes. What is not UTF-8 is read a byte to a character:
 * a language's syntax is ASCII, so the parser needs no more, and no encoder can then alter the file.
 */
export class SourceText {
  readonly text: string;
  protected readonly encoding: 'utf8' | 'latin1';
  readonly #lineStarts: number[];

  constructor(bytes: Buffer) {
    this.encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
    this.text = bytes.toString(this.encoding);
    // A byte-order mark belongs to the file, not to its first line.
    this.#lineStarts = [this.text.startsWith('\uFEFF') ? 1 : 0];
    for (const match of this.text.matchAll(/\n/g)) this.#lineStarts.push(match.index + 1);
  }

  get rowCount(): number {
    return this.#lineStarts.length;
  }

  get newline(): string {
    return /\r?\n/.exec(this.text)?.[0] ?? '\n';
  }

  startOfRow(row: number): number {
    return this.#lineStarts[row] ?? this.text.length;
  }

  rowAt(position: number): number {
    let [low, high] = [0, this.rowCount - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.startOfRow(middle) <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Without its line ending. */
  line(row: number): string {
    return this.text.slice(this.startOfRow(row), this.startOfRow(row + 1)).replace(/\r?\n$/, '');
  }

  endOfRow(row: number): number {
    return this.startOfRow(row) + this.line(row).length;
  }

  indentation(row: number): string {
    return /^[ \t]*/.exec(this.line(row))?.[0] ?? '';
  }

  isBlank(row: number): boolean {
    return this.line(row).trim() === '';
  }

  /** Whole lines, with their endings. */
  rows(first: number, last: number): Splice {
    return { start: this.startOfRow(first), end: this.startOfRow(last + 1) };
  }

  slice({ start, end }: Splice): string {
    return this.text.slice(start, end);
  }

  /** The file's bytes after the splices. Overlapping ones merge. */
  edited(splices: readonly Splice[]): Buffer {
    let result = '';
    let position = 0;
    for (const { start, end, text = '' } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.text.slice(position, Math.max(position, start)) + text;
      position = Math.max(position, end);
    }
    return Buffer.from(result + this.text.slice(position), this.encoding);
  }
}

/** The numbers of the lines that are not blank. */
export function filledLines(bytes: Buffer): Set<number> {
  const lines = bytes.toString().split('\n');
  return new Set(lines.flatMap((line, row) => (line.trim() === '' ? [] : row + 1)));
}
