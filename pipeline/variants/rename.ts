import type { TestId } from '../../dataset/schema/test-id.js';
import type { NewName, Rewriter } from '../../extractors/seam/rewriter.js';
import { applyEdits, type Tree } from '../../tree/tree.js';
import type { Analysis } from '../analyse/analysis.js';
import { traceRewritten } from './analyse.js';
import { type Counterparts, type Rewritten, runCounterparts } from './counterparts.js';
import type { DisguisedProject } from './disguised-project.js';
import { describeBroken, type NoVariant, noVariant } from './refusal.js';

export interface Renaming {
  rewriter: Rewriter;
  disguised: DisguisedProject;
  names: readonly NewName[];
  /** The source with its twists. */
  twisted: Tree;
  /** The original's hidden tests. */
  hidden: readonly TestId[];
}

export interface Renamed extends Rewritten {
  status: 'renamed';
  /** Those that broke nothing. */
  names: readonly NewName[];
  rename(tree: Tree): Tree;
  /** The hidden tests on the original solution, with the new names and no twist. */
  control: Counterparts;
  /** The whole suite on the rewritten tree, traced. */
  suite: Counterparts;
}

/** Gives the project and the interface their new names. Where tests break, it gives up some of the latter. */
export async function renameAll(analysis: Analysis, renaming: Renaming): Promise<Renamed | NoVariant> {
  const { rewriter, disguised, names, twisted, hidden } = renaming;
  const { disguise, project, stable } = disguised;
  const rename = (tree: Tree): Tree => disguise.tree(applyEdits(tree, rewriter.rename(tree, names)));
  const renameTest = (id: TestId): TestId => disguise.text(rewriter.renameTest(id, names));
  const rewritten = { tests: project.tests, tree: rename(twisted), renameTest };

  const control = await runCounterparts(analysis, { ...rewritten, tree: rename(analysis.source) }, hidden);
  const suite = control.broken.length > 0 ? control : await traceRewritten(analysis, rewritten, stable);
  if (suite.broken.length === 0) return { status: 'renamed', ...rewritten, names, rename, control, suite };
  if (names.length === 0) return noVariant('no-disguise', `the rewrite breaks ${describeBroken(suite)}`);
  return renameAll(analysis, { ...renaming, names: fewerNames(names, suite) });
}

/** Without those that the failures speak of, or else without the members, or else none. */
function fewerNames(names: readonly NewName[], { run }: Counterparts): NewName[] {
  const problems = [run, ...run.uncollected.values(), ...run.results.values()].map(
    ({ problem }) => problem?.message ?? '',
  );
  const words = new Set(problems.join(' ').match(/[\p{L}\d_]+/gu));
  const choices = [
    names.filter(({ from, to }) => !words.has(from) && !words.has(to)),
    names.filter(({ isMember }) => !isMember),
  ];
  return choices.find(({ length }) => length < names.length) ?? [];
}
