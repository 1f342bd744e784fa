import picomatch from 'picomatch';
import { compareText } from '../../base/collections.js';
import { UsageError } from '../../base/errors.js';
import { sha256 } from '../../base/fingerprint.js';
import { oncePer } from '../../base/once-per.js';
import type { EntryPoint } from '../graph/entry-points.js';
import type { Graph } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import { type Anchor, canAnchor, groupAnchors } from './anchors.js';
import { type Candidate, shapeCandidate } from './candidate.js';
import { entryAnchors } from './entry-anchors.js';
import { selectLarge } from './large.js';
import type { Refusal } from './refusal.js';
import { type Requested, requestedAnchor } from './requested.js';
import { isCentral, screen, type Thresholds } from './screen.js';

export interface SelectOptions extends Thresholds {
  seed: number;
  maxTasks?: number;
  /** Globs for the test files that features are drawn from. */
  tests?: readonly string[];
  requested?: Requested;
}

export interface Selection {
  /** Best first. They may overlap. */
  ranked: Candidate[];
  refused: { candidate: Candidate; refusal: Refusal }[];
}

/** A feature of up to this size wins over its parts. A larger one is tried only where they fail. */
const PREFERRED_LINES = 400;

export function selectCandidates(graph: Graph, subjects: Subjects, options: SelectOptions): Selection {
  const shape = (anchor: Anchor): Candidate => shapeCandidate(graph, subjects, anchor);
  const isWanted = testFilter(graph, options.tests);
  const hasWantedTest = ({ about }: Candidate): boolean => about.some(({ file }) => isWanted(file));
  const all = options.requested
    ? [shape(requestedAnchor(graph, options.requested))]
    : [
        ...discover(graph, subjects, isWanted),
        ...routesAndCommands(graph, subjects).map(shape).filter(hasWantedTest),
      ];

  const selection: Selection = { ranked: [], refused: [] };
  for (const candidate of distinct(all)) {
    const refusal = screen(graph, candidate, options);
    if (refusal) selection.refused.push({ candidate, refusal });
    else selection.ranked.push(candidate);
  }
  const tieBreak = oncePer((each: Candidate) => sha256(`${options.seed}\n${keyOf(each)}`));
  selection.ranked.sort(
    (a, b) => tierOf(a) - tierOf(b) || b.lineCount - a.lineCount || compareText(tieBreak(a), tieBreak(b)),
  );
  if (options.requested) return selection;

  const large = selectLarge(graph, subjects, options).filter(hasWantedTest);
  // Whoever caps the count wants a quick sample, and not the slowest tasks.
  const ranked = options.maxTasks ? [...selection.ranked, ...large] : [...large, ...selection.ranked];
  return { ...selection, ranked };
}

function discover(graph: Graph, subjects: Subjects, isWanted: (file: string) => boolean): Candidate[] {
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
  const groups = groupAnchors(graph, subjects, separable);
  return [...singles, ...groups.map((anchor) => shapeCandidate(graph, subjects, anchor))];
}

function routesAndCommands(graph: Graph, subjects: Subjects): Anchor[] {
  const isSeparable = ({ node, testsAbout }: EntryPoint): boolean =>
    !isCentral(graph, { reaching: [...node.ranBy], about: [...testsAbout] });
  return entryAnchors(graph, subjects.entryPoints, isSeparable);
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

function tierOf({ anchor, lineCount, entryPoints = [] }: Candidate): number {
  // It may be a route of a framework that we do not know, or only a hook.
  if (anchor.kind === 'entry' && entryPoints.every(({ kind }) => kind === 'handler')) return 3;
  return anchor.kind === 'module' || anchor.topic?.isLoose ? 2 : Number(lineCount > PREFERRED_LINES);
}

function keyOf({ outermost }: Candidate): string {
  return outermost.map(({ id }) => id).join('\n');
}
