import { isUtf8 } from 'node:buffer';
import type { Node, Program } from 'oxc-parser';
import type { TreeFile } from '../../../tree/tree.js';
import { isCode, isDeclarationFile, isTypeScript, parse } from '../syntax/parse.js';
import { GLOBALS } from './globals.js';
import { Insertions } from './insertions.js';

/** Anything larger is a bundle or data. */
const MAX_FILE_BYTES = 1024 * 1024;

/** A file of code, with what is to be added to it. */
export class SourceFile {
  readonly insertions = new Insertions();
  #lineStarts: number[] | undefined;

  private constructor(
    readonly path: string,
    private readonly file: TreeFile,
    readonly text: string,
    readonly program: Program,
  ) {}

  /** Undefined for a file that is not code that runs, or that cannot be read. It then runs as it is. */
  static open(path: string, file: TreeFile): SourceFile | undefined {
    if (!runsAsCode(path, file)) return undefined;
    const text = file.bytes.toString();
    const parsed = parse(path, text);
    return parsed.status === 'parsed' ? new SourceFile(path, file, text, parsed.program) : undefined;
  }

  /** The line counts from 1, and the column from 0. */
  place(offset: number): { line: number; column: number } {
    this.#lineStarts ??= [0, ...[...this.text.matchAll(/\n/g)].map(({ index }) => index + 1)];
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - (this.#lineStarts[low] ?? 0) };
  }

  source(node: Node): string {
    return this.text.slice(node.start, node.end);
  }

  /** The file with its insertions, and `ending` after its last line. */
  render(ending = ''): TreeFile {
    if (this.insertions.isEmpty && !ending) return this.file;
    const code = this.insertions.applyTo(this.text) + ending;
    const used = Object.values(GLOBALS).filter((name) => code.includes(name));
    const types = isTypeScript(this.path) ? used.map((name) => `\ndeclare var ${name}: any;`).join('') : '';
    return { ...this.file, bytes: Buffer.from(`${code}${types}\n`) };
  }
}

export function runsAsCode(path: string, { mode, bytes }: TreeFile): boolean {
  const isOwn = !/(^|\/)(node_modules|\.yarn)\//.test(path);
  const isReadable = mode !== 'symlink' && bytes.length <= MAX_FILE_BYTES;
  return isCode(path) && !isDeclarationFile(path) && isOwn && isReadable && isUtf8(bytes);
}
