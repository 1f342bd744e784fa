import { posix } from 'node:path';
import { groupBy, unique } from '../../../base/collections.js';
import { fileOfTest, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Edits, Tree, TreeFile } from '../../../tree/tree.js';
import type { DataPlan } from '../../seam/codebase.js';
import type { LinkedModules } from '../graph/project.js';
import { ancestors, isInside } from '../graph/roles.js';
import { tokenize } from '../syntax/tokens.js';
import { hideSnapshots } from './snapshots.js';

/** A sign that a file belongs to hidden tests. It holds unless something that stays has the `name` too. */
interface Claim {
  path: string;
  name: string;
}

/** Where plugins keep what they record, even beside tests that have no folder of their own. */
const RECORDINGS = /(^|\/)(__snapshots__|snapshots|cassettes)\//;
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
  const claims = [...namedAfterTests(data, code, plan), ...namedByTests(tree, data, code, plan)];
  const owned = unshared(tree, plan.rest, claims, new Set(snapshots.keys()));
  return new Map([...snapshots, ...owned.map((path) => [path, null] as const)]);
}

/** Snapshots, cassettes and baselines have their test's name in their path, and often its module's and class's too. */
function namedAfterTests(data: readonly string[], code: readonly string[], plan: DataPlan): Claim[] {
  const hidden = new Set(plan.hidden);
  const stemOf = (file: string): string => posix.parse(file).name;
  const modules = new Set(unique([...plan.hidden, ...plan.visible].map(fileOfTest)).map(stemOf));
  const gone = code.filter((file) => !plan.rest.has(file) && modules.has(stemOf(file)));
  const byName = groupBy(
    [...plan.hidden, ...plan.visible].flatMap((test) => fileNamesOf(test).map((name) => ({ name, test }))),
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

/** Files and folders whose names the hidden code spells out, or that are the hidden tests' cases. */
function namedByTests(tree: Tree, data: readonly string[], code: readonly string[], plan: DataPlan): Claim[] {
  const { rest } = plan;
  const changed = code.filter((path) => rest.get(path) !== tree.get(path));
  const named = new Set([
    ...segmentsIn(tree, changed),
    ...plan.hidden.flatMap((test) => caseOf(test).split('/')),
  ]);
  const withCode = new Set(code.flatMap(ancestors));
  const foldersOf = (path: string): string[] => ancestors(path).filter((folder) => !withCode.has(folder));
  const entries = unique(data.flatMap((path) => [path, ...foldersOf(path)]));
  const claimed = [...groupBy(entries, (entry) => posix.basename(entry))].flatMap(
    ([name, [only, ...others]]) =>
      only && others.length === 0 && named.has(name) && !RECORDINGS.test(`${only}/`) ? only : [],
  );
  if (claimed.length === 0) return [];

  // A test that stays may put a name together, or take whatever lies in a folder.
  const spelt = segmentsIn(rest, code);
  const listed = segmentsIn(
    rest,
    code.filter((path) => LISTS_FOLDER.test(`${rest.get(path)?.bytes}`)),
  );
  const cases = plan.visible.map(caseOf).join('\n');
  const mayBeShared = (entry: string): boolean => {
    const { name, base } = posix.parse(entry);
    const isListed = foldersOf(entry).some((folder) => listed.has(posix.basename(folder)));
    return isListed || spelt.has(base) || spelt.has(name) || cases.includes(name);
  };
  return claimed.flatMap((entry) => {
    const paths = data.filter((path) => path === entry || isInside(path, entry));
    return [entry, ...paths].some(mayBeShared)
      ? []
      : paths.map((path) => ({ path, name: posix.basename(entry) }));
  });
}

function caseOf(test: TestId): string {
  return test.slice(functionOfTest(test).length + 1, -1);
}

// Workspaces share nearly all their files.
const segments = new WeakMap<TreeFile, string[]>();

/** The strings in some modules, divided as paths. */
function segmentsIn(tree: Tree, modules: readonly string[]): Set<string> {
  const files = modules.flatMap((path) => tree.get(path) ?? []);
  for (const file of files.filter((each) => !segments.has(each))) {
    const strings = tokenize(file.bytes.toString()).filter(({ kind }) => kind === 'text');
    segments.set(file, unique(strings.flatMap(({ text }) => text.split('/'))));
  }
  return new Set(files.flatMap((file) => segments.get(file) ?? []));
}

/** The claimed files that nothing names, apart from files that go too. */
function unshared(tree: Tree, rest: Tree, claims: readonly Claim[], ignored: ReadonlySet<string>): string[] {
  const claimed = new Set(claims.map(({ path }) => path));
  let open = claims;
  let staying = [...rest.keys()].filter((path) => !claimed.has(path) && !ignored.has(path));
  // A file that turns out to stay may name others in its turn.
  while (staying.length > 0) {
    const contents = staying.flatMap((path) => (rest.get(path) ?? tree.get(path))?.bytes ?? []);
    const names = unique(open.map(({ name }) => name));
    const mentioned = new Set(names.filter((name) => contents.some((bytes) => bytes.includes(name))));
    open = open.filter(({ name }) => !mentioned.has(name));
    const owned = new Set(open.map(({ path }) => path));
    staying = [...claimed].filter((path) => !owned.has(path));
    for (const path of staying) claimed.delete(path);
  }
  return [...claimed];
}
