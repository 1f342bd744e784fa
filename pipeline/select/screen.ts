import { type Graph, isCallable, type Node, totalLines } from '../graph/graph.js';
import type { Settings } from '../job/settings.js';
import { type Candidate, isCompact, isLarge } from './candidate.js';
import { countOwnTests, isCentral } from './central.js';
import { type Refusal, refuse } from './refusal.js';

export type Thresholds = Pick<Settings, 'minLines' | 'minTests'>;

/** No statement can specify more. */
const MAX_LINES = 5000;
/** A large feature may leave a stub for every so many of its lines. With more, little would be left to design. */
const LINES_PER_STUB = 20;
const MIN_SHARE_RUN = 1 / 2;
const MAX_HELPER_LINES = 100;

/** Says why a candidate is not worth a run of the tests, if it is not. */
export function screen(
  graph: Graph,
  candidate: Candidate,
  { minLines, minTests }: Thresholds,
): Refusal | undefined {
  const { lineCount, reaching, hiding, anchor } = candidate;
  const judgement = anchor.kind === 'requested' ? undefined : judge(graph, candidate, minTests);
  if (lineCount < minLines) return refuse('too-small', `${lineCount} lines, and --min-lines is ${minLines}`);
  if (reaching.length < minTests) {
    const few = reaching.length === 1 ? '1 test function reaches' : `${reaching.length} test functions reach`;
    const detail = `${few} it, and --min-tests is ${minTests}`;
    return refuse('too-few-tests', detail);
  }
  return judgement ?? (hiding.status === 'refused' ? hiding : undefined);
}

/** Checks of quality, which do not apply to a feature that the user named. */
function judge(graph: Graph, candidate: Candidate, minTests: number): Refusal | undefined {
  const { lineCount, reaching, removed, hiding } = candidate;
  const step = isCentral(graph, candidate) && findStep(candidate, minTests);
  if (step) return step;
  if (lineCount > MAX_LINES) return refuse('too-large', `${lineCount} lines, and the limit is ${MAX_LINES}`);

  // The stub of a route or command that is asked for shows nothing that the request does not say.
  const isAskedFor = (node: Node): boolean =>
    candidate.anchor.kind === 'entry' && candidate.headline.has(node);
  const shells = candidate.outermost.filter((node) => candidate.stubs.has(node) && !isAskedFor(node)).length;
  if (
    shells >
    Math.max(graph.codebase.conventions.maxStubs, isLarge(candidate) ? lineCount / LINES_PER_STUB : 0)
  )
    return refuse('needed-at-import', `imports need ${shells} of its names, which would stay as stubs`);

  const functions = [...removed].filter(isCallable);
  const run = functions.filter(({ ranBy }) => reaching.some((test) => ranBy.has(test)));
  const share = totalLines(run) / Math.max(1, totalLines(functions));
  if (share < MIN_SHARE_RUN) {
    const detail = `its tests run functions that hold ${Math.round(100 * share)}% of its lines`;
    return refuse('mostly-untested', detail);
  }

  const gone = new Set(hiding.status === 'hidden' ? [...hiding.tests, ...hiding.examples] : []);
  for (const test of graph.tests.values())
    if (test.stableCases.length > 0 && !gone.has(test)) return undefined;
  return refuse('whole-project', 'every test needs it, so none would guard the rest');
}

/** Many tests reaching some code makes it important. But it may be only a step of the features that they are about. */
function findStep(candidate: Candidate, minTests: number): Refusal | undefined {
  const { reaching, anchor } = candidate;
  const holder = anchor.seeds.find((seed) => seed.holder)?.holder;
  const others = `most of the ${reaching.length} tests that reach it are about something else`;
  if (holder) return refuse('too-central', `it is one step of ${holder.name}, and ${others}`);
  if (isLarge(candidate))
    return isCompact(candidate) ? undefined : refuse('too-central', 'it would take other features with it');
  if (candidate.isInner && candidate.lineCount < MAX_HELPER_LINES)
    return refuse('too-central', `it is a small helper that the project does not offer, and ${others}`);
  const own = countOwnTests(candidate);
  return own >= minTests ? undefined : refuse('too-central', `${others}, and ${own} call it themselves`);
}
