import { groupBy, sum, unique } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { isCallable, type Node, withHolders } from '../graph/graph.js';
import { linesRun, type RunLine } from './evidence/branches.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { isOwnLine } from './evidence/source-notes.js';
import type { Draft } from './facts/draft.js';

/** Lines of one function that the same hidden tests run, and that no fact or example shows. */
export interface UnstatedBranch {
  node: Node;
  lines: string[];
  tests: TestId[];
}

/** Documentation with this many words for each line of a function covers its branches too. */
const WORDS_PER_LINE = 1.5;
/** A line that this share of a definition's tests run is on its main path. */
const MAIN_PATH_SHARE = 2 / 3;
/** The longest main path that words alone can stand for. */
const MAX_MAIN_PATH = 25;

export function findUnstated(evidence: FeatureEvidence, facts: readonly Draft[]): UnstatedBranch[] {
  const { ownerOf } = evidence;
  const shown = new Set(facts.flatMap(({ shows = [] }) => shows));
  const told = facts.map(({ text }) => text).join('\n');
  const described = new Set(
    facts.flatMap(({ kind, symbols }) =>
      ['purpose', 'behaviour', 'returns'].includes(kind) && symbols.length === 1 ? symbols : [],
    ),
  );
  const left = [...groupBy(linesRun(evidence), ({ node }) => ownerOf(node))].flatMap(([owner, lines]) => {
    const all = unique(lines.flatMap(({ tests }) => tests)).length;
    const unshown = lines.filter(({ key, node }) => !shown.has(key) && !isDocumented(evidence, node, told));
    const main = unshown.filter(({ tests }) => tests.length >= MAIN_PATH_SHARE * all);
    const isMainTold =
      main.length <= MAX_MAIN_PATH && withHolders(owner).some(({ name }) => described.has(name));
    return isMainTold ? unshown.filter((line) => !main.includes(line)) : unshown;
  });
  const branches = [...groupBy(left, ({ node, tests }) => `${node.id} ${tests}`).values()].flatMap(toBranch);
  return [...branches, ...unobserved(evidence).filter(({ node }) => !isDocumented(evidence, node, told))];
}

/** Functions that tests run in another process, where nothing is observed. Each counts whole. */
function unobserved(evidence: FeatureEvidence): UnstatedBranch[] {
  const { graph, candidate, graded, coverage } = evidence;
  const isWatched = (node: Node): boolean =>
    [...(coverage.get(node.file)?.keys() ?? [])].some((line) => isOwnLine(node, line));
  return [...candidate.removed].flatMap((node) => {
    if (!isCallable(node) || isWatched(node)) return [];
    const tests = graded.filter((test) => graph.ranIn(test).includes(node));
    return tests.length > 0
      ? { node, tests, lines: node.lines.map(([first]) => `${node.file}:${first}`) }
      : [];
  });
}

function toBranch(lines: readonly RunLine[]): UnstatedBranch[] {
  return lines.slice(0, 1).map(({ node, tests }) => ({ node, tests, lines: lines.map(({ key }) => key) }));
}

/** Whether the statement has enough of its author's words to stand for its code. A summary does not cover a long method. */
function isDocumented({ graph, ownerOf }: FeatureEvidence, node: Node, told: string): boolean {
  const owner = ownerOf(node);
  // A class's documentation is that of its protocol methods too.
  const places = unique([node, ...(node.implicit ? withHolders(owner) : [])]);
  const passages = places.flatMap(({ id }) => graph.codebase.outline(id).documentation);
  const words = sum(
    passages.filter(({ text }) => told.includes(text)).map(({ text }) => text.split(/\s+/).length),
  );
  return words > 0 && words >= WORDS_PER_LINE * graph.codebase.body(node.id).length;
}
