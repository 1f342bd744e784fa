import { compareText } from '../../base/collections.js';
import { fingerprint } from '../../base/fingerprint.js';
import { editsBetween, type Tree } from '../../tree/tree.js';
import type { Task } from '../schema/task.js';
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
  const tests = [...editsBetween(workspace, withTests).keys()]
    .sort(compareText)
    .map((path) => [path, addedTokens(textOf(workspace, path), textOf(withTests, path))]);
  return { code, tests };
}

/** Tokens rather than lines, since hidden tests share their lines of imports with tests that stay. */
function addedTokens(before: string, after: string): Map<string, number> {
  const counts = new Map<string, number>();
  function count(text: string, step: number): void {
    for (const [token] of text.matchAll(/\w+|[^\s(),]/g)) counts.set(token, (counts.get(token) ?? 0) + step);
  }
  count(after, 1);
  count(before, -1);
  return new Map([...counts].filter(([, times]) => times !== 0));
}

/** Latin-1 keeps every byte, whatever the file's encoding. */
function textOf(tree: Tree, path: string): string {
  return tree.get(path)?.bytes.toString('latin1') ?? '';
}
