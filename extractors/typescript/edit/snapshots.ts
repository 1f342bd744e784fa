import { posix } from 'node:path';
import type { Node } from 'oxc-parser';
import { groupBy } from '../../../base/collections.js';
import { fileOfTest, functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Edits, TreeFile } from '../../../tree/tree.js';
import type { DataPlan } from '../../seam/codebase.js';
import type { LinkedModules } from '../graph/project.js';
import { findTestCalls, type TestCall } from '../instrument/test-calls.js';
import { readModule } from '../syntax/module.js';
import { pathOf } from '../syntax/tree.js';
import { cutNodes } from './splices.js';

/** What `each` fills in. */
const FIELD = /%[a-z#$]|\$[\w.#]+/gi;

/**
 * Takes the hidden tests' entries out of the snapshot files of Jest, Vitest and `node:test`. An entry that is left gives
 * an answer away.
 */
export function hideSnapshots({ tree, namespaces }: LinkedModules, { rest, hidden }: DataPlan): Edits {
  const edits = new Map<string, TreeFile | null>();
  for (const [testFile, tests] of groupBy(hidden, fileOfTest)) {
    const { dir, base } = posix.parse(testFile);
    for (const path of [posix.join(dir, '__snapshots__', `${base}.snap`), `${testFile}.snapshot`]) {
      const file = tree.get(path);
      if (!file || file.mode === 'symlink') continue;
      const [snapshots, module] = [readModule('snapshots.cjs', file), namespaces.get(testFile)?.module];
      if (!rest.has(testFile)) edits.set(path, null);
      if (!rest.has(testFile) || !module || 'reason' in snapshots) continue;

      const isHidden = new Set(tests.map(functionOfTest));
      const ownersOf = ownersIn(findTestCalls(testFile, module.source.text, module.program));
      const { source, program } = snapshots;
      const gone = program.body.filter((entry) => {
        const owners = ownersOf(keyOfEntry(entry));
        return owners.length > 0 && owners.every(({ id }) => isHidden.has(id));
      });
      const plain = { source, lineComment: '//', isPermanent: () => true, mentionsRemoved: () => false };
      if (gone.length === program.body.length) edits.set(path, null);
      else if (gone.length > 0)
        edits.set(path, { ...file, bytes: source.edited(cutNodes(plain, program, new Set(gone))) });
    }
  }
  return edits;
}

function keyOfEntry(entry: Node): string {
  const isEntry = entry.type === 'ExpressionStatement' && entry.expression.type === 'AssignmentExpression';
  return (isEntry && 'left' in entry.expression && pathOf(entry.expression.left)?.[1]) || '';
}

/** A key has a test's titles, perhaps a hint, and a count. The tests whose titles say most of it own it. */
function ownersIn(calls: readonly TestCall[]): (key: string) => TestCall[] {
  const patterns = calls
    .filter(({ kind }) => kind === 'test')
    .map((call) => {
      const parts = call.titles.map((title) => (title ?? '%s').split(FIELD));
      const titles = parts.map((fixed) =>
        fixed.map((text) => text.replace(/[^\p{L}\d ]/gu, '.{1,2}')).join('.*'),
      );
      const pattern = new RegExp(`^${titles.join('(?: > | )')}(?:(?::| >) .*)? \\d+$`, 's');
      return { call, pattern, weight: parts.flat().join('').length };
    });
  return (key) => {
    const matches = patterns.filter(({ pattern }) => pattern.test(key));
    const most = Math.max(...matches.map(({ weight }) => weight));
    return matches.filter(({ weight }) => weight === most).map(({ call }) => call);
  };
}
