import { sum } from '../../../base/collections.js';
import { editsBetween, type TreeFile } from '../../../tree/tree.js';
import type { Submission } from '../../seam/grading.js';
import { withSyntaxTree } from '../syntax/parser.js';
import { MAX_FILE_BYTES } from './shape.js';

const DOES_NOTHING = /^(#|\.\.\.$|pass$|return( +(None|True|False))?$|[rR]?["'][\s\S]*["']$)/;
/** An honest solution may leave a hook or two empty. */
const FEW = 3;

/** Tests that pass with most of the feature's functions empty get their answers elsewhere, or check too little. */
export function findEmptyFunctions({ before, solved, edits }: Submission): string[] {
  const paths = [...editsBetween(before, solved).keys()].filter((path) => path.endsWith('.py'));
  const own = paths.flatMap((path) => emptiness(edits.get(path) ?? before.get(path)));
  const count = (functions: readonly boolean[], isEmpty: boolean): number =>
    sum(functions.map((each) => Number(each === isEmpty)));
  if (count(own, true) < FEW) return [];

  const [reference = [], given = []] = [solved, before].map((tree) =>
    paths.flatMap((path) => emptiness(tree.get(path))),
  );
  const empty = count(own, true) - count(reference, true);
  const wanted = count(reference, false) - count(given, false);
  return empty >= FEW && 2 * empty >= wanted
    ? [`It passes the tests with ${empty} empty functions, where the reference writes ${wanted}.`]
    : [];
}

/** Whether each function of a file does nothing. */
function emptiness(file: TreeFile | undefined): boolean[] {
  return withSyntaxTree(file?.bytes.toString('utf8', 0, MAX_FILE_BYTES) ?? '', (root) =>
    root
      .descendantsOfType('function_definition')
      .map((node) => node.childForFieldName('body')?.namedChildren ?? [])
      .map((statements) => statements.every(({ text }) => DOES_NOTHING.test(text))),
  );
}
