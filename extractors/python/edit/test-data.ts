import { posix } from 'node:path';
import { groupBy, unique } from '../../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Edits, Tree } from '../../../tree/tree.js';
import type { DataPlan } from '../../seam/codebase.js';
import { type Claim, namedByTests, RECORDINGS, unshared } from '../../shared/edit/test-data.js';
import type { LinkedModules } from '../graph/project.js';
import { isInside } from '../graph/roles.js';
import { tokenize } from '../syntax/tokens.js';
import { hideSnapshots } from './snapshots.js';

/** Tools and people read these without naming them. */
const READ_UNASKED = /^(\.|readme|licen[cs]e|requirements|(pytest|tox)\.ini$|setup\.cfg$|pyproject\.toml$)/i;
const LISTS_FOLDER = /\b(r?glob|iglob|iterdir|listdir|scandir|walk|copytree)\(/;

/** Takes out the data that only hidden tests use. Whatever a test that stays might use is left. */
export function hideData({ roleOf }: LinkedModules, tree: Tree, plan: DataPlan): Edits {
  const snapshots = hideSnapshots(tree, plan.rest, plan.hidden);
  const withTests = new Set([...plan.hidden, ...plan.visible].map(fileOfTest));
  const data = [...tree.keys()].filter(
    (path) =>
      (roleOf(path) === 'test' || RECORDINGS.test(path)) &&
      !/\.(pyi?|ambr)$/.test(path) &&
      !withTests.has(path) &&
      !READ_UNASKED.test(posix.basename(path)),
  );
  if (data.length === 0) return snapshots;
  const code = [...tree.keys()].filter((path) => path.endsWith('.py') && roleOf(path) === 'test');
  const claims = [
    ...namedAfterTests(data, code, plan),
    ...namedByTests(tree, data, { files: code, tokenize, listsFolder: LISTS_FOLDER }, plan),
  ];
  const owned = unshared(tree, plan.rest, claims, new Set(snapshots.keys()));
  return new Map([...snapshots, ...owned.map((path) => [path, null] as const)]);
}

/** Snapshots, cassettes and baselines have their test's name in their path, and often its module's and class's too. */
function namedAfterTests(data: readonly string[], code: readonly string[], plan: DataPlan): Claim[] {
  const hidden = new Set(plan.hidden);
  const stemOf = (file: string): string => posix.parse(file).name;
  const modules = new Set(unique([...plan.hidden, ...plan.visible].map(fileOfTest)).map(stemOf));
  const gone = code.filter((file) => !plan.rest.has(file) && modules.has(stemOf(file)));
  // A suite may have many thousands of cases, and few have their function's name in any path.
  const paths = data.join('\n');
  const named = [...groupBy([...plan.hidden, ...plan.visible], functionOfTest)].flatMap(([id, cases]) =>
    paths.includes(/[\p{L}\d_]*$/u.exec(id)?.[0] ?? '') ? cases : [],
  );
  const byName = groupBy(
    named.flatMap((test) => fileNamesOf(test).map((name) => ({ name, test }))),
    ({ name }) => name,
  );
  return data.flatMap((path): Claim[] => {
    const parts = path.replace(/\[.*\]/, '').split(/[./]/);
    const isBelow = (file: string): boolean => isInside(path, posix.dirname(file));
    let tests = parts.flatMap((part) => byName.get(part) ?? []).map(({ test }) => test);
    // The module's folder is the proof, so a test of the same name elsewhere is no objection.
    const folders = posix.dirname(path).split('/');
    if (folders.some((folder) => modules.has(folder))) {
      tests = tests.filter((test) => folders.includes(stemOf(fileOfTest(test))) && isBelow(fileOfTest(test)));
      const home = gone.find((file) => folders.includes(stemOf(file)) && isBelow(file));
      if (home && tests.every((test) => hidden.has(test))) return [{ path, name: `${stemOf(home)}/` }];
    }
    const inClass = tests.filter((test) =>
      parts.includes(functionOfTest(test).split('::').slice(1).at(-2) ?? '/'),
    );
    if (inClass.length > 0) tests = inClass;
    const isOwned = tests.length > 0 && tests.every((test) => hidden.has(test));
    return isOwned ? [{ path, name: posix.basename(path) }] : [];
  });
}

/** The function's name, and the case's as plugins make it safe for a file. */
function fileNamesOf(test: TestId): string[] {
  const [, ...scopes] = functionOfTest(test).split('::');
  const name = scopes.at(-1);
  if (!name) return [];
  const safe = (name + test.slice(functionOfTest(test).length)).replace(/[^\p{L}\d_]/gu, '_');
  return unique([name, safe, [...scopes.slice(-2, -1), safe].join('_')]);
}
