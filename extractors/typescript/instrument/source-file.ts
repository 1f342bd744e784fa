import { isUtf8 } from 'node:buffer';
import type { Node, Program } from 'oxc-parser';
import type { TreeFile } from '../../../tree/tree.js';
import { isCode, isDeclarationFile, isTypeScript, parse } from '../syntax/parse.js';
import { GLOBALS } from './globals.js';
import { type Addition, Insertions } from './insertions.js';

/** Anything larger is a bundle or data. */
const MAX_FILE_BYTES = 1024 * 1024;

/** A file of code, with what is to be added to it. */
export class SourceFile {
  readonly insertions = new Insertions();
  #lineStarts: number[] | undefined;

  private constructor(
    readonly path: string,
    readonly text: string,
    readonly program: Program,
  ) {}

  /** Undefined for a file that is not code that runs, or that cannot be read. It then runs as it is. */
  static open(path: string, file: TreeFile): SourceFile | undefined {
    if (!runsAsCode(path, file)) return undefined;
    const text = file.bytes.toString();
    const parsed = parse(path, text);
    return parsed.status === 'parsed' ? new SourceFile(path, text, parsed.program) : undefined;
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

  /** Its insertions, and `ending` after its last line. */
  additions(ending: string): Addition[] {
    const all: Addition[] = [...this.insertions.inOrder(), [this.text.length, ending]];
    const used = Object.values(GLOBALS).filter((name) => all.some(([, text]) => text.includes(name)));
    if (used.length === 0) return [];
    const types = isTypeScript(this.path) ? used.map((name) => `\ndeclare var ${name}: any;`).join('') : '';
    return [...all, [this.text.length, `${types}\n`]];
  }
}

export function runsAsCode(path: string, { mode, bytes }: TreeFile): boolean {
  const isOwn = !/(^|\/)(node_modules|\.yarn)\//.test(path);
  const isReadable = mode !== 'symlink' && bytes.length <= MAX_FILE_BYTES;
  return isCode(path) && !isDeclarationFile(path) && isOwn && isReadable && isUtf8(bytes);
}
