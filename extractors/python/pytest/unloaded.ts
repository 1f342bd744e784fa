import { posix } from 'node:path';
import picomatch from 'picomatch';
import { sum } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';

type Ini = Readonly<Record<string, string>>;

const LONG_STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''/g;
const HEADER = /^([ \t]*)(?:async[ \t]+)?(def|class)[ \t]+([\p{L}\d_]+)/gmu;

/**
 * Counts the test functions of a folder, file or class that pytest could not load. It reads the text and not a
 * syntax tree, because a syntax error may be the very cause.
 */
export function countUnloaded(scope: string, tree: Tree, ini: Ini): number {
  const [path = '', ...classes] = scope.split('::');
  const isTestFile = matcher(ini.python_files ?? 'test_*.py *_test.py');
  const isInside = (file: string): boolean => path === '' || path === '.' || file.startsWith(`${path}/`);
  const files = tree.has(path)
    ? [path]
    : [...tree.keys()].filter((file) => isInside(file) && isTestFile(posix.basename(file)));
  const isTest = matcher(ini.python_functions ?? 'test');
  return sum(files.map((file) => countIn(tree.get(file)?.bytes.toString() ?? '', classes, isTest)));
}

function countIn(source: string, classes: readonly string[], isTest: (name: string) => boolean): number {
  let holders: { indent: number; keyword: string; name: string }[] = [];
  let count = 0;
  for (const [, space = '', keyword = '', name = ''] of source.replace(LONG_STRING, '').matchAll(HEADER)) {
    holders = holders.filter(({ indent }) => indent < space.length);
    const isCollected =
      holders.every((holder) => holder.keyword === 'class') &&
      classes.every((wanted, depth) => holders[depth]?.name === wanted);
    if (keyword === 'def' && isCollected && isTest(name)) count++;
    holders.push({ indent: space.length, keyword, name });
  }
  return count;
}

/** As in pytest, a word is a prefix or a glob. */
function matcher(words: string): (name: string) => boolean {
  const patterns = words.split(/\s+/).filter(Boolean);
  const matches = picomatch(patterns.map((pattern) => posix.basename(pattern) || pattern));
  return (name) => patterns.some((pattern) => name.startsWith(pattern)) || matches(name);
}
