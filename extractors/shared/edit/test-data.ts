import { posix } from 'node:path';
import { groupBy, unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { Tree, TreeFile } from '../../../tree/tree.js';
import type { Codebase, DataPlan } from '../../seam/codebase.js';
import { ancestors } from './folders.js';

/** A sign that a file belongs to hidden tests. It holds unless something that stays has the `name` too. */
export interface Claim {
  path: string;
  name: string;
}

/** The code in the folders of tests. */
export interface TestCode {
  files: readonly string[];
  tokenize: Codebase['tokenize'];
  /** A call that takes whatever lies in a folder. */
  listsFolder: RegExp;
}

/** Where plugins keep what they record, even beside tests that have no folder of their own. */
export const RECORDINGS = /(^|\/)(__snapshots__|snapshots|cassettes)\//;

/** Files and folders whose names the hidden code spells out, or that are the hidden tests' cases. */
export function namedByTests(
  tree: Tree,
  data: readonly string[],
  { files: code, tokenize, listsFolder }: TestCode,
  plan: DataPlan,
): Claim[] {
  const { rest } = plan;
  const changed = code.filter((path) => rest.get(path) !== tree.get(path));
  const named = new Set([
    ...segmentsIn(tree, changed, tokenize),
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
  const spelt = segmentsIn(rest, code, tokenize);
  const listed = segmentsIn(
    rest,
    code.filter((path) => listsFolder.test(`${rest.get(path)?.bytes}`)),
    tokenize,
  );
  const cases = plan.visible.map(caseOf).join('\n');
  const mayBeShared = (entry: string): boolean => {
    const { name, base } = posix.parse(entry);
    const isListed = foldersOf(entry).some((folder) => listed.has(posix.basename(folder)));
    return isListed || spelt.has(base) || spelt.has(name) || cases.includes(name);
  };
  return claimed.flatMap((entry) => {
    const paths = data.filter((path) => path === entry || path.startsWith(`${entry}/`));
    // Nothing in a folder can be reached without that folder's name.
    return mayBeShared(entry) ? [] : paths.map((path) => ({ path, name: posix.basename(entry) }));
  });
}

function caseOf(test: TestId): string {
  return test.slice(functionOfTest(test).length + 1, -1);
}

// Workspaces share nearly all their files.
const segments = new WeakMap<TreeFile, string[]>();

/** The strings in some modules, divided as paths. */
function segmentsIn(tree: Tree, modules: readonly string[], tokenize: Codebase['tokenize']): Set<string> {
  const files = modules.flatMap((path) => tree.get(path) ?? []);
  for (const file of files.filter((each) => !segments.has(each))) {
    const strings = tokenize(file.bytes.toString()).filter(({ kind }) => kind === 'text');
    segments.set(file, unique(strings.flatMap(({ text }) => text.split('/'))));
  }
  return new Set(files.flatMap((file) => segments.get(file) ?? []));
}

/** The claimed files that nothing names, apart from files that go too. */
export function unshared(
  tree: Tree,
  rest: Tree,
  claims: readonly Claim[],
  ignored: ReadonlySet<string>,
): string[] {
  const claimed = new Set(claims.map(({ path }) => path));
  const topOf = (path: string): string => path.split('/', 1)[0] ?? '';
  const placesOf = groupBy(rest.keys(), (path) => posix.basename(path));
  // An example that has a file of that name beside it does not mean the tests' one.
  const meansNamesake = (mentioner: string, { path, name }: Claim): boolean =>
    topOf(mentioner) !== topOf(path) && (placesOf.get(name) ?? []).map(topOf).includes(topOf(mentioner));
  let open = claims;
  let staying = [...rest.keys()].filter((path) => !claimed.has(path) && !ignored.has(path));
  // A file that turns out to stay may name others in its turn.
  while (staying.length > 0) {
    const mentioners = oncePer((name: string) =>
      staying.filter((path) => (rest.get(path) ?? tree.get(path))?.bytes.includes(name)),
    );
    open = open.filter((claim) => mentioners(claim.name).every((path) => meansNamesake(path, claim)));
    const owned = new Set(open.map(({ path }) => path));
    staying = [...claimed].filter((path) => !owned.has(path));
    for (const path of staying) claimed.delete(path);
  }
  return [...claimed];
}
