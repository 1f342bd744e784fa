import { posix } from 'node:path';
import { parentFolders } from '../../tree/disk.js';
import { newLines } from '../../tree/new-lines.js';
import type { Tree } from '../../tree/tree.js';

// A stock `.gitignore` covers `lib/`, `parts/` and `var/`, where a solution may well put a helper. Every language
// imports a file by the names on its path, so those tell a helper from a build's output.

/** Which ignored files the lines that a solution wrote refer to. */
export class NamedFiles {
  readonly #words = new Set<string>();

  /** `sourceTypes` are the extensions of source files. `folders` hold files that are not ignored. */
  constructor(
    private readonly sourceTypes: ReadonlySet<string>,
    private readonly folders: ReadonlySet<string>,
  ) {}

  isSource(path: string): boolean {
    return this.sourceTypes.has(posix.extname(path));
  }

  /** Takes in the lines of source that `before` does not have. */
  learn(files: Tree, before: Tree): void {
    for (const [path, file] of files) {
      const old = before.get(path)?.bytes;
      if (!this.isSource(path) || old?.equals(file.bytes)) continue;
      const text = newLines(String(old ?? ''), String(file.bytes));
      for (const [name] of text.matchAll(/[\p{L}\p{N}_.-]+/gu))
        for (const word of [name, ...name.split('.')]) this.#words.add(word);
    }
  }

  /** Source counts with its folder, which may be imported whole. Any other file must be named itself. */
  has(path: string): boolean {
    const ignoredFolders = parentFolders(path).filter((folder) => !this.folders.has(folder));
    if (!ignoredFolders.every((folder) => this.#words.has(posix.basename(folder)))) return false;
    const { base, name } = posix.parse(path);
    if (this.#words.has(base)) return true;
    const isInIgnoredFolder = ignoredFolders.length > 0;
    return this.isSource(path)
      ? isInIgnoredFolder || this.#words.has(name)
      : isInIgnoredFolder && this.#words.has(name);
  }
}
