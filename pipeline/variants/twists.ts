import { groupBy, unique } from '../../base/collections.js';
import { functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import type { FileReplacement, Twist, TwistRequest } from '../../extractors/seam/rewriter.js';
import type { Coverage } from '../../extractors/seam/test-run.js';
import { applyEdits, type Tree } from '../../tree/tree.js';
import type { Analysis } from '../analyse/analysis.js';
import { hasFailed } from '../gates/recall.js';
import { hiddenTests } from '../gates/setup.js';
import { isGuide } from '../graph/documents.js';
import { hasLine, withMembers } from '../graph/graph.js';
import { functionRanges } from '../statement/evidence/observe.js';
import type { Verified } from '../verify/run-gates.js';
import { runCounterparts } from './counterparts.js';
import { type Namer, termsOf } from './disguise/interface-names.js';
import { type NoVariant, noVariant } from './refusal.js';
import { otherKeys, rewordings } from './words/thesaurus.js';

const MAX_TWISTS = 3;
/** Each costs up to two runs of the hidden tests. */
const MAX_TRIALS = 8;
/** Another type of error is seldom as apt as the author's, and a guard adds behaviour where the others change some. */
const LAST_RESORTS: readonly Twist['kind'][] = ['error', 'guard'];
const MAX_OF_LAST_RESORT = 6;

export interface Twisted {
  status: 'twisted';
  /** Each with the original's tests that notice its absence. */
  twists: (Twist & { tests: TestId[] })[];
  tree: Tree;
  /** The same with the original's source. */
  recalled: Tree;
}

/** Tries twists one on top of another, before anything is renamed. One stays if the tests pass with it and fail without it. */
export async function findTwists(
  analysis: Analysis,
  original: Verified,
  { rewriter, seed }: Namer,
  spent: readonly Twist[],
): Promise<Twisted | NoVariant> {
  const { source, project, graph } = analysis;
  const graded = hiddenTests(original.lists);
  const watch = functionRanges(original.candidate.removed);
  const { coverage } = await project.tests.run(source, {
    limits: analysis.limits,
    only: graded,
    onlyListed: true,
    watch,
  });
  const proposed = inOrderOfTrial(
    rewriter
      .proposeTwists(requestFor(analysis, { ...original, coverage }, seed))
      .filter(({ to }) => !spent.some((twist) => twist.to === to)),
  );
  const { hiding } = original.candidate;
  const examples =
    hiding.status === 'hidden' ? hiding.examples.flatMap(({ stableCases }) => stableCases) : [];
  const isSource = ({ file }: FileReplacement): boolean => graph.codebase.roleOf(file) === 'source';
  const twists: Twisted['twists'] = [];
  const treeWith = (edits: readonly FileReplacement[]): Tree =>
    applyEdits(source, rewriter.apply(source, edits));
  const run = (
    edits: readonly FileReplacement[],
    tests: readonly TestId[],
  ): ReturnType<typeof runCounterparts> =>
    runCounterparts(analysis, { tests: project.tests, tree: treeWith(edits), renameTest: (id) => id }, tests);

  let [tried, breaking] = [0, 0];
  for (const twist of proposed) {
    if (twists.length === MAX_TWISTS) break;
    if (isLastResort(twist) ? twists.length > 0 : tried >= MAX_TRIALS) continue;
    const earlier = twists.flatMap(({ edits }) => edits);
    const isRepeat = twists.some(({ from }) => from === twist.from);
    if (isRepeat || twist.edits.some((edit) => earlier.some((other) => touches(edit, other)))) continue;
    tried++;
    const affected = unique([...graded, ...examples, ...testsEdited(analysis, twist)]);
    if ((await run([...earlier, ...twist.edits], affected)).broken.length > 0) {
      breaking++;
      continue;
    }
    const without = await run([...earlier, ...twist.edits.filter((edit) => !isSource(edit))], graded);
    const tests = without.broken.filter((test) => hasFailed(without.run, without.ids.get(test) ?? ''));
    if (tests.length > 0) twists.push({ ...twist, tests });
  }
  if (tried === 0)
    return noVariant(
      'no-twist',
      'its tests observe no text, key, error, default or result that can be changed',
    );
  if (twists.length === 0)
    return noVariant(
      'no-twist',
      `of ${tried} twists, ${breaking} broke its tests and ${tried - breaking} went unnoticed`,
    );
  const edits = twists.flatMap((twist) => twist.edits);
  return {
    status: 'twisted',
    twists,
    tree: treeWith(edits),
    recalled: treeWith(edits.filter((edit) => !isSource(edit))),
  };
}

/** One of each kind, then a second of each. Those that a guide would give away come last. */
function inOrderOfTrial(twists: readonly Twist[]): Twist[] {
  const isInGuide = ({ edits }: Twist): number => Number(edits.some(({ file }) => isGuide(file)));
  const byKind = groupBy(twists, (twist) => `${twist.kind} ${isInGuide(twist)}`);
  const turns = new Map(
    [...byKind.values()].flatMap((group) => group.map((twist, turn) => [twist, turn] as const)),
  );
  const rank = (twist: Twist): number => (turns.get(twist) ?? 0) + MAX_TWISTS * isInGuide(twist);
  const ranked = twists.toSorted((a, b) => rank(a) - rank(b));
  const last = LAST_RESORTS.flatMap((kind) =>
    ranked.filter((twist) => twist.kind === kind).slice(0, MAX_OF_LAST_RESORT),
  );
  return [...ranked.filter((twist) => !isLastResort(twist)), ...last];
}

function isLastResort({ kind }: Twist): boolean {
  return LAST_RESORTS.includes(kind);
}

/** A twist may edit a hidden test that is not graded, and must not break that either. */
function testsEdited({ graph, source }: Analysis, { edits }: Twist): TestId[] {
  return edits.flatMap(({ file, start }) => {
    const line = `${source.get(file)?.bytes}`.slice(0, start).split('\n').length;
    return (graph.testsByFile.get(file) ?? []).flatMap(({ node, stableCases }) =>
      node && hasLine(node, line) ? stableCases : [],
    );
  });
}

function touches(a: FileReplacement, b: FileReplacement): boolean {
  return a.file === b.file && a.start <= b.end && b.start <= a.end;
}

function requestFor(
  { source, graph }: Analysis,
  { candidate, required, coverage }: Verified & { coverage: Coverage },
  seed: number,
): TwistRequest {
  const { removed, hiding } = candidate;
  const terms = termsOf(graph, removed);
  const hidden =
    hiding.status === 'hidden'
      ? [...hiding.definitions, ...[...hiding.files].flatMap((file) => graph.files.get(file) ?? [])].flatMap(
          withMembers,
        )
      : [];
  return {
    tree: source,
    feature: [...removed],
    named: new Set([...required].map(({ id }) => id)),
    callers: new Map(
      [...removed].map(({ id, users }) => [
        id,
        users.map(({ node }) => node).filter((user) => user.role === 'source' && !removed.has(user)),
      ]),
    ),
    hidden: unique(hidden),
    testsAt: (file, line) =>
      new Set(
        [...(coverage.get(file)?.get(line) ?? [])].flatMap(
          (test) => graph.tests.get(functionOfTest(test))?.node?.id ?? [],
        ),
      ),
    guides: [...source.keys()].filter((file) => isGuide(file) && graph.codebase.roleOf(file) === 'other'),
    roleOf: graph.codebase.roleOf,
    moduleOf: (file) => graph.codebase.outlineFile(file).name,
    thesaurus: {
      otherNames: (name) => otherKeys(name, terms, seed),
      rewordings: (text) => rewordings(text, seed),
    },
  };
}
