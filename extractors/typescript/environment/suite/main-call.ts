import { posix } from 'node:path';
import picomatch from 'picomatch';
import { groupBy, unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import type { ShellCommand } from '../../../shared/ci/shell.js';
import { isWithin } from '../../../shared/config/files.js';
import type { Suite } from '../../settings/schema.js';
import { likelyTestFiles } from '../../settings/test-files.js';

interface Call {
  suite: Suite;
  command: ShellCommand;
}

/** A script may start a runner many times. Calls that differ only in their files are joined, and the widest is taken. */
export function mainCall<Each extends Call>(tree: Tree, calls: readonly Each[]): Each | undefined {
  const alike = groupBy(calls, ({ suite, command }) =>
    JSON.stringify([{ ...suite, paths: [] }, command.variables]),
  );
  const joined = [...alike.values()].map((group) => {
    const lists = group.map(({ suite }) => suite.paths);
    const last = group.at(-1) ?? group[0];
    const paths = lists.some(({ length }) => length === 0) ? [] : unique(lists.flat());
    return { ...last, suite: { ...last.suite, paths } };
  });
  const files = joined.length > 1 ? likelyTestFiles(tree) : [];
  const widthOf = ({ suite }: Call): number => files.filter((file) => mayRun(suite, file)).length;
  return joined.toSorted((a, b) => widthOf(b) - widthOf(a))[0];
}

export function mayRun({ cwd, paths }: Suite, file: string): boolean {
  const path = posix.relative(cwd, file);
  const isNamed = (written: string): boolean =>
    path.includes(posix.normalize(written)) || picomatch.isMatch(path, posix.normalize(written));
  return isWithin(cwd, file) && (paths.length === 0 || paths.some(isNamed));
}
