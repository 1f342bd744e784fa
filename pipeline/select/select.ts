import { posix } from 'node:path';
import picomatch from 'picomatch';
import { compareText, sum } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { sha256 } from '../../base/fingerprint.js';
import { oncePer } from '../../base/once-per.js';
import type { EntryPoint } from '../graph/entry-points.js';
import { type Graph, isCertain, type Node, type TestFunction } from '../graph/graph.js';
import { isSideCode } from '../graph/side-code.js';
import type { Subjects } from '../graph/subjects.js';
import type { History } from '../history/history.js';
import { type Anchor, canAnchor, groupAnchors } from './anchors.js';
import { findArrivals } from './arrivals.js';
import { type Candidate, isLarge, shapeCandidate } from './candidate.js';
import { isCentral } from './central.js';
import { entryAnchors } from './entry-anchors.js';
import { commitAnchors } from './history-anchors.js';
import { type Kinship, kinshipIn } from './kinship.js';
import { shapeSubsystems } from './large.js';
import type { Refusal } from './refusal.js';
import { type Requested, requestedAnchor } from './requested.js';
import { screen, type Thresholds } from './screen.js';
import { type Age, ageOf } from './since.js';

export interface SelectOptions extends Thresholds {
  seed: number;
  maxTasks?: number;
  hasLargeSuite?: boolean;
  /** Globs for the test files that features are drawn from. */
  tests?: readonly string[];
  requested?: Requested;
  history?: History;
  since?: string;
}

export interface Selection {
  /** Best first. They may overlap. */
  ranked: Candidate[];
  refused: { candidate: Candidate; refusal: Refusal }[];
}

/** Best first. Large features lead, except where `--max-tasks` asks for a quick sample. */
const TIERS = ['large', 'focused', 'loose', 'slow', 'side', 'handler'] as const;
const MAX_SAMPLE_LINES = 400;
const MAX_SAMPLE_REACH = 1 / 20;
const TEST_SUPPORT = /^_?test(_|utils?$|helpers?$)/;

export function selectCandidates(graph: Graph, subjects: Subjects, options: SelectOptions): Selection {
  const { requested, history, since } = options;
  const age = history && since ? ageOf(graph, history, since) : undefined;
  const found = requested
    ? [shapeCandidate(graph, subjects, requestedAnchor(graph, requested))]
    : findCandidates(graph, subjects, options, age);

  const selection: Selection = { ranked: [], refused: [] };
  for (const candidate of distinct(found)) {
    const refusal = age?.check(candidate) ?? screen(graph, candidate, options);
    if (refusal) selection.refused.push({ candidate, refusal });
    else selection.ranked.push(candidate);
  }
  const tieBreak = oncePer((each: Candidate) => sha256(`${options.seed}\n${keyOf(each)}`));
  const tier = oncePer((candidate: Candidate) => tierOf(graph, candidate, options));
  const delay = (candidate: Candidate): number =>
    tier(candidate) === 'slow' ? delayOf(graph, candidate, options) : 0;
  const takesOldCode = (candidate: Candidate): number => Number(age?.takesOldCode(candidate) ?? false);
  selection.ranked.sort(
    (a, b) =>
      takesOldCode(a) - takesOldCode(b) ||
      TIERS.indexOf(tier(a)) - TIERS.indexOf(tier(b)) ||
      delay(a) - delay(b) ||
      b.lineCount - a.lineCount ||
      compareText(tieBreak(a), tieBreak(b)),
  );
  return selection;
}

function findCandidates(graph: Graph, subjects: Subjects, options: SelectOptions, age?: Age): Candidate[] {
  const shape = (anchor: Anchor): Candidate => shapeCandidate(graph, subjects, anchor);
  const isWanted = testFilter(graph, options.tests);
  const hasWantedTest = ({ about, reaching }: Candidate): boolean =>
    (about.length > 0 ? about : reaching).some(({ file }) => isWanted(file));
  const arrivalOf = findArrivals(graph, options.history);
  const kinship = kinshipIn(graph, arrivalOf);
  const found = [
    ...discover(graph, subjects, kinship, isWanted),
    ...[
      ...routesAndCommands(graph, subjects).map(shape),
      ...shapeSubsystems(graph, subjects, kinship, options),
      ...[...commitAnchors(graph, arrivalOf), ...(age?.anchors ?? [])].map(shape),
    ].filter(hasWantedTest),
  ].filter((candidate) => !isTestSupport(subjects, candidate));
  return [...found, ...found.flatMap(({ anchor }) => age?.narrow(anchor) ?? []).map(shape)];
}

function discover(
  graph: Graph,
  subjects: Subjects,
  kinship: Kinship,
  isWanted: (file: string) => boolean,
): Candidate[] {
  const singles = [...graph.nodes.values()].filter(canAnchor).flatMap((node) => {
    const test = [...(subjects.testsAbout.get(node) ?? [])].find(
      ({ file, stableCases }) => stableCases.length > 0 && isWanted(file),
    );
    if (!test) return [];
    const anchor: Anchor = { kind: 'definition', seeds: [node], reason: `${test.file} is about it` };
    return shapeCandidate(graph, subjects, anchor);
  });
  const separable = singles
    .filter((single) => !isCentral(graph, single) && single.hiding.status === 'hidden')
    .flatMap(({ anchor }) => anchor.seeds);
  const groups = groupAnchors(graph, subjects, kinship, separable);
  return [...singles, ...groups.map((anchor) => shapeCandidate(graph, subjects, anchor))];
}

function routesAndCommands(graph: Graph, subjects: Subjects): Anchor[] {
  const isSeparable = ({ node, testsAbout }: EntryPoint): boolean =>
    !isCentral(graph, { reaching: [...node.ranBy], about: [...testsAbout] });
  return entryAnchors(graph, subjects.entryPoints, isSeparable);
}

/** Fixtures that lie among the source: their file is named for tests, and neither the project nor its guides use them. */
function isTestSupport({ isInGuides }: Subjects, { lead, removed }: Candidate): boolean {
  const isForTests = ({ file }: Node): boolean => TEST_SUPPORT.test(posix.parse(file).name);
  const isUsed = (node: Node): boolean =>
    node.users.some((link) => link.node.role === 'source' && isCertain(link) && !isForTests(link.node));
  return isForTests(lead) && !isInGuides(lead) && ![...removed].filter(isForTests).some(isUsed);
}

function testFilter(graph: Graph, globs: readonly string[] | undefined): (file: string) => boolean {
  if (!globs) return () => true;
  const patterns = globs
    .map((glob) => glob.replace(/^\.\/|\/$/g, ''))
    .flatMap((glob) => [glob, `${glob}/**`, `**/${glob}`]);
  const matches = picomatch(patterns, { dot: true });
  const files = [...graph.testsByFile.keys()];
  if (files.some((file) => matches(file))) return (file) => matches(file);
  throw new UsageError(`No test file matches ${globs.join(', ')}. The paths look like ${files[0]}.`);
}

/** Many anchors grow into the same feature. The one that most tests are about names it. */
function distinct(candidates: readonly Candidate[]): Candidate[] {
  const byKey = new Map<string, Candidate>();
  const weight = ({ lead }: Candidate): number => (lead.visibility === 'exported' ? 2 : Number(!lead.holder));
  for (const candidate of candidates) {
    const known = byKey.get(keyOf(candidate));
    const isBetter = known && candidate.anchor.kind === 'definition' && weight(candidate) > weight(known);
    const isNamedBetter =
      candidate.anchor.topic && known?.anchor.kind !== 'definition' && !known?.anchor.topic;
    if (!known || isBetter || isNamedBetter) byKey.set(keyOf(candidate), candidate);
  }
  return [...byKey.values()];
}

function tierOf(graph: Graph, candidate: Candidate, options: SelectOptions): (typeof TIERS)[number] {
  const { maxTasks } = options;
  const { anchor, entryPoints = [] } = candidate;
  // It may be a route of a framework that we do not know, or only a hook.
  if (anchor.kind === 'entry' && entryPoints.every(({ kind }) => kind === 'handler')) return 'handler';
  // Nobody would ask for a private function by its name.
  const isPrivate = [...candidate.headline].every(({ visibility }) => visibility === 'private');
  if (isSideCode(candidate.lead) || (maxTasks && isPrivate)) return 'side';
  if (isLarge(candidate) && !maxTasks && !anchor.topic?.isLoose) return 'large';
  // Titles in prose can make all those tests seem to be about it.
  const isEverywhere =
    graph.codebase.conventions.hasProseTitles && 2 * candidate.reaching.length > graph.tests.size;
  const isSlow =
    isCentral(graph, candidate) ||
    candidate.lineCount > MAX_SAMPLE_LINES ||
    delayOf(graph, candidate, options) > MAX_SAMPLE_REACH;
  if (isEverywhere || (maxTasks && isSlow)) return 'slow';
  return anchor.kind === 'module' || anchor.kind === 'history' || anchor.topic?.isLoose ? 'loose' : 'focused';
}

/** What holds up a sample of a large suite: the share of it that reaches the feature, which runs several times. */
function delayOf(graph: Graph, { reaching }: Candidate, { maxTasks, hasLargeSuite }: SelectOptions): number {
  return maxTasks && hasLargeSuite ? countCases(reaching) / casesIn(graph) : 0;
}

const casesIn = oncePer((graph: Graph) => countCases([...graph.tests.values()]));

function countCases(tests: readonly TestFunction[]): number {
  return sum(tests.map(({ stableCases }) => stableCases.length));
}

function keyOf({ outermost }: Candidate): string {
  return outermost.map(({ id }) => id).join('\n');
}
