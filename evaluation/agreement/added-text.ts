import { posix } from 'node:path';
import { newLines } from '../../tree/new-lines.js';
import type { Edits, Tree, TreeFile } from '../../tree/tree.js';

/** Anyone may have written a solution, and nothing that it holds may stall the grading. */
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 200;

export function textOf(file: TreeFile | null | undefined): string {
  return file?.bytes.toString('utf8', 0, MAX_FILE_BYTES) ?? '';
}

/** The lines that edits bring to each file, wherever in it they stand. */
export function addedText(before: Tree, edits: Edits): Map<string, string> {
  const first = [...edits].slice(0, MAX_FILES);
  return new Map(first.map(([path, file]) => [path, newLines(textOf(before.get(path)), textOf(file))]));
}

/** Of what a solution adds: code in the reference's language, and the files that this code names. The rest is litter. */
export function withoutLitter(added: ReadonlyMap<string, string>, reference: Iterable<string>): string[] {
  const endings = new Set([...reference].map((path) => posix.extname(path)));
  const isCode = (path: string): boolean => endings.has(posix.extname(path));
  const code = [...added].flatMap(([path, text]) => (isCode(path) ? text : []));
  const isNamed = (path: string): boolean => code.some((text) => text.includes(posix.basename(path)));
  return [...added].flatMap(([path, text]) => (isCode(path) || isNamed(path) ? text : []));
}
