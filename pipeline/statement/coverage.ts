import { groupBy, unique } from '../../base/collections.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { isCallable, type Node, withHolders } from '../graph/graph.js';
import { findReadAttributes } from './evidence/attributes.js';
import { linesRun, type RunLine } from './evidence/branches.js';
import { IN_WORDS, openChoices, suspectsOf } from './evidence/choices.js';
import type { FeatureEvidence } from './evidence/evidence.js';
import { isDocumented } from './evidence/passages.js';
import { isOwnLine } from './evidence/source-notes.js';
import type { Draft } from './facts/draft.js';

/** Lines of one function that the same hidden tests run, or a choice that they check, and that no fact or example shows. */
export interface UnstatedBranch {
  node: Node;
  lines: string[];
  tests: TestId[];
}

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
  const isUndocumented = ({ node }: UnstatedBranch): boolean => !isDocumented(evidence, node, told);
  // Words may well give those, and a pattern. A value they give only by spelling it.
  const choices = openChoices(evidence, facts).filter(
    (choice) => ![...IN_WORDS, 'pattern'].includes(choice.kind) || isUndocumented(choice),
  );
  return [
    ...branches,
    ...unobserved(evidence).filter(isUndocumented),
    ...withheldValues(evidence),
    ...undescribedAttributes(evidence, told),
    ...choices.map((choice) => ({ ...choice, tests: suspectsOf(evidence, choice) })),
  ];
}

/** The tested lines of the functions that `told` documents well. */
export function documentedLines(evidence: FeatureEvidence, told: string): Set<string> {
  const byNode = groupBy(linesRun(evidence), ({ node }) => node);
  return new Set(
    [...byNode].flatMap(([node, lines]) =>
      isDocumented(evidence, node, told) ? lines.map(({ key }) => key) : [],
    ),
  );
}

/** Functions that tests run in another process, where nothing is observed. Each counts whole. */
function unobserved(evidence: FeatureEvidence): UnstatedBranch[] {
  const { graph, candidate, graded, coverage } = evidence;
  const isWatched = (node: Node): boolean =>
    [...(coverage.get(node.file)?.keys() ?? [])].some((line) => isOwnLine(node, line));
  return [...candidate.removed].flatMap((node) => {
    if (!isCallable(node) || isWatched(node)) return [];
    const tests = graded.filter((test) => graph.ranIn(test).includes(node));
    return tests.length > 0 ? whole(node, tests) : [];
  });
}

/** Constants of the interface that are too long to declare, or hold code. */
function withheldValues({ graph: { codebase }, named, testsOf }: FeatureEvidence): UnstatedBranch[] {
  return named.flatMap((node) => {
    const isWithheld =
      node.kind === 'value' &&
      codebase.declare([node.id]).includes(`${node.ownName} = ...`) &&
      !codebase.outline(node.id).signatures.includes(`${node.ownName} = ...`);
    return isWithheld && testsOf(node).length > 0 ? whole(node, testsOf(node)) : [];
  });
}

/** A name alone does not say what an attribute holds, unless it is the argument or some documentation speaks of it. */
function undescribedAttributes(evidence: FeatureEvidence, told: string): UnstatedBranch[] {
  const prose = [...evidence.candidate.removed]
    .flatMap(({ id }) => evidence.graph.codebase.outline(id).documentation)
    .flatMap(({ kind, text }) => (kind !== 'parameter' && told.includes(text.slice(1)) ? text : []));
  const isDescribed = (name: string): boolean => prose.some((text) => text.split(/[^\w$]+/).includes(name));
  return findReadAttributes(evidence, told).flatMap(({ name, node, isArgument, readers }) =>
    isArgument || readers.length === 0 || isDescribed(name) ? [] : whole(node, readers),
  );
}

function whole(node: Node, tests: TestId[]): UnstatedBranch {
  return { node, tests, lines: node.lines.map(([first]) => `${node.file}:${first}`) };
}

function toBranch(lines: readonly RunLine[]): UnstatedBranch[] {
  return lines.slice(0, 1).map(({ node, tests }) => ({ node, tests, lines: lines.map(({ key }) => key) }));
}
