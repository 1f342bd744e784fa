import { compareText } from '../../base/collections.js';
import { fingerprint } from '../../base/fingerprint.js';
import { editsBetween, type Tree } from '../../tree/tree.js';
import type { Task } from '../schema/task.js';
import { addedLines } from './added-lines.js';
import type { TaskTrees } from './task-trees.js';

export interface Substance {
  code: unknown;
  tests: unknown;
}

/**
 * A fingerprint of a feature's code and hidden tests. The patches would not do: their line numbers and
 * context change with every edit nearby.
 */
export function basisOf(task: Task, trees: TaskTrees): string {
  const { code, tests } = substanceOf(task, trees);
  return fingerprint(code, tests).slice(0, 16);
}

/** The two things that a basis covers, as values to compare. */
export function substanceOf({ removed }: Task, { workspace, withTests, solved }: TaskTrees): Substance {
  const code = removed.map(({ file, lines }) => {
    const source = textOf(solved, file).split('\n');
    return [file, lines.map(([first, last]) => source.slice(first - 1, last))];
  });
  // Templates and registrations are not among the removed definitions.
  const defining = new Set(removed.map(({ file }) => file));
  const rest = additions(withTests, solved).filter(([path]) => !defining.has(path));
  return { code: [code, rest], tests: additions(workspace, withTests) };
}

function additions(before: Tree, after: Tree): [path: string, added: unknown][] {
  return [...editsBetween(before, after).keys()].sort(compareText).map((path) => {
    const text = textOf(after, path);
    return [path, before.has(path) ? addedLines(textOf(before, path), text) : text];
  });
}

/** Latin-1 keeps every byte, whatever the file's encoding. */
function textOf(tree: Tree, path: string): string {
  return tree.get(path)?.bytes.toString('latin1') ?? '';
}
