import { unique } from '../../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { ObserveRequest } from '../../seam/observation.js';
import { SourceFile } from '../instrument/source-file.js';
import { findTestCalls } from '../instrument/test-calls.js';
import { holesOf, type Script } from './scripts.js';

const SPEAKS_OF_ERRORS = /throw|reject|catch|err|fail/i;

/** Watching shows only errors and the rows of tables. Each file that is spared is one less to load. */
export function worthWatching(
  tree: Tree,
  { tests, reach }: ObserveRequest,
  scripts: readonly Script[],
): TestId[] {
  const withTables = new Set(scripts.flatMap((script) => (holesOf(script).length > 0 ? script.test : [])));
  const throwing = new Set(
    Object.entries(reach).flatMap(([line, places]) => (throws(tree, line) ? places : [])),
  );
  const quiet = new Set(unique(tests.map(fileOfTest)).flatMap((path) => quietTests(tree, path)));
  return tests.filter(
    (test, place) =>
      throwing.has(place) || withTables.has(functionOfTest(test)) || !quiet.has(functionOfTest(test)),
  );
}

function throws(tree: Tree, line: string): boolean {
  const [, path = '', number] = /^(.*):(\d+)$/s.exec(line) ?? [];
  return /\bthrow\b/.test(`${tree.get(path)?.bytes}`.split('\n')[Number(number) - 1] ?? '');
}

/** Those that say nothing of errors, in any of their pieces. */
function quietTests(tree: Tree, path: string): TestId[] {
  const original = tree.get(path);
  const file = original && SourceFile.open(path, original);
  if (!file) return [];
  const calls = findTestCalls(path, file.text, file.program).filter(({ kind }) => kind === 'test');
  const speaking = calls.filter(({ call }) => SPEAKS_OF_ERRORS.test(file.text.slice(call.start, call.end)));
  return calls.map(({ id }) => id).filter((id) => !speaking.some((call) => call.id === id));
}
