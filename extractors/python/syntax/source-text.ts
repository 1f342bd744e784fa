import { SourceText, type Splice } from '../../shared/edit/source-text.js';

/** Adds what depends on Python's syntax. */
export class PythonText extends SourceText {
  isComment(row: number): boolean {
    return this.line(row).trimStart().startsWith('#');
  }

  /** A range as a person would read it: in the file's declared encoding, with plain line endings. */
  readable(range: Splice): string {
    const raw = this.slice(range).replaceAll('\r\n', '\n');
    if (this.encoding === 'utf8') return raw;
    const declared = /coding[:=][ \t]*([-\w.]+)/.exec(`${this.line(0)}\n${this.line(1)}`)?.[1] ?? '';
    try {
      return new TextDecoder(declared.replace(/^euc_/, 'euc-').replace(/^koi8_/, 'koi8-')).decode(
        Buffer.from(raw, 'latin1'),
      );
    } catch {
      return raw;
    }
  }
}
