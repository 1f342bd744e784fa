import { linkSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkPaths, writeTree } from '../tree/disk.js';
import type { Tree, TreeFile } from '../tree/tree.js';

/** Writes build folders. Each is complete in itself, but a file that several have is stored once, by hard links. */
export class ContextWriter {
  readonly #written = new WeakMap<TreeFile, string>();

  async write(dir: string, context: Tree): Promise<void> {
    checkPaths(context);
    const unlinked = new Map([...context].filter(([path, file]) => !this.#link(file, join(dir, path))));
    await writeTree(dir, unlinked);
    for (const [path, file] of unlinked)
      if (file.mode !== 'symlink') this.#written.set(file, join(dir, path));
  }

  #link(file: TreeFile, path: string): boolean {
    const first = this.#written.get(file);
    if (first === undefined) return false;
    mkdirSync(dirname(path), { recursive: true });
    try {
      linkSync(first, path);
      return true;
    } catch {
      // Some file systems have no hard links. Any other fault shows when the copy is written.
      return false;
    }
  }
}
