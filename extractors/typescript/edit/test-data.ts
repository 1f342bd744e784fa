import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { Edits } from '../../../tree/tree.js';
import type { DataPlan } from '../../seam/codebase.js';
import { namedByTests, unshared } from '../../shared/edit/test-data.js';
import type { LinkedModules } from '../graph/project.js';
import { isCode } from '../syntax/parse.js';
import { tokenize } from '../syntax/tokens.js';
import { hideSnapshots } from './snapshots.js';

/** Tools and people read these without naming them. */
const READ_UNASKED =
  /(^|\/)(\.[^/]*|readme[^/]*|licen[cs]e[^/]*|package\.json|[jt]sconfig[^/]*|mocha\.opts)$|\.snap(shot)?$/i;
const LISTS_FOLDER = /\b(readdir|opendir|glob|cp|copy|static)(Sync)?\(/;

/** Takes out the data that only hidden tests use. Whatever a test that stays might use is left. */
export function hideData(project: LinkedModules, plan: DataPlan): Edits {
  const { tree, roleOf } = project;
  const snapshots = hideSnapshots(project, plan);
  const withTests = new Set([...plan.hidden, ...plan.visible].map(fileOfTest));
  const files = [...tree.keys()].filter((path) => roleOf(path) === 'test');
  const data = files.filter((path) => !isCode(path) && !withTests.has(path) && !READ_UNASKED.test(path));
  if (data.length === 0) return snapshots;
  const claims = namedByTests(
    tree,
    data,
    { files: files.filter(isCode), tokenize, listsFolder: LISTS_FOLDER },
    plan,
  );
  const owned = unshared(tree, plan.rest, claims, new Set(snapshots.keys()));
  return new Map([...snapshots, ...owned.map((path) => [path, null] as const)]);
}
