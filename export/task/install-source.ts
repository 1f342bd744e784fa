import type { Tree } from '../../tree/tree.js';
import type { PackedTask } from './workspaces.js';

const SHORTEST_LINE = 12;
const TELLING_LINES = 4;

/**
 * The project as an install may read it. At level 2 the workspace is empty, so there it is the source, in which
 * each file that the solution or a hidden test was taken from is emptied.
 */
export function installSourceOf({ files, trees, repository }: PackedTask): Tree {
  if (files.task.level === 1) return trees.workspace;
  const secrets = [...trees.solved.values()]
    .map(({ bytes }) => linesOf(bytes))
    .filter(({ size }) => size > 0);
  const isOrigin = (lines: ReadonlySet<string>): boolean =>
    secrets.some(
      (secret) =>
        [...secret].filter((line) => lines.has(line)).length >= Math.min(TELLING_LINES, secret.size / 2),
    );
  return new Map(
    [...repository.source].map(([path, file]) => [
      path,
      file.mode !== 'symlink' && isOrigin(linesOf(file.bytes)) ? { ...file, bytes: Buffer.alloc(0) } : file,
    ]),
  );
}

function linesOf(bytes: Buffer): Set<string> {
  const lines = bytes.toString('latin1').split('\n');
  return new Set(lines.map((line) => line.trim()).filter(({ length }) => length >= SHORTEST_LINE));
}
