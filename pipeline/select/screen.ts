import { type Graph, isCallable, totalLines } from '../graph/graph.js';
import type { Settings } from '../job/settings.js';
import type { Candidate } from './candidate.js';
import { type Refusal, refuse } from './refusal.js';

export type Thresholds = Pick<Settings, 'minLines' | 'minTests'>;

const MAX_LINES = { large: 3000, other: 1500 };
/** The share of the tests that reach a feature which must be about it. Below that, it is shared infrastructure. */
const MIN_FOCUS = { narrow: 1 / 3, wide: 3 / 5 };
/** A share of the suite. Hiding more than this needs a better reason. */
const WIDE_REACH = 1 / 4;
/** Where no more tests than this reach it, one that is about it is enough. */
const FEW_TESTS = 8;
const MIN_SHARE_RUN = 1 / 2;

/** Says why a candidate is not worth a run of the tests, if it is not. */
export function screen(
  graph: Graph,
  candidate: Candidate,
  { minLines, minTests }: Thresholds,
): Refusal | undefined {
  const { lineCount, reaching, hiding, anchor } = candidate;
  const judgement = anchor.kind === 'requested' ? undefined : judge(graph, candidate);
  if (lineCount < minLines) return refuse('too-small', `${lineCount} lines, and --min-lines is ${minLines}`);
  if (reaching.length < minTests) {
    const detail = `${reaching.length} test functions reach it, and --min-tests is ${minTests}`;
    return refuse('too-few-tests', detail);
  }
  return judgement ?? (hiding.status === 'refused' ? hiding : undefined);
}

export function isCentral(graph: Graph, { reaching, about }: Pick<Candidate, 'reaching' | 'about'>): boolean {
  if (reaching.length <= FEW_TESTS) return about.length === 0;
  const isWide = reaching.length > WIDE_REACH * graph.tests.size;
  return about.length < (isWide ? MIN_FOCUS.wide : MIN_FOCUS.narrow) * reaching.length;
}

/** Checks of quality, which do not apply to a feature that the user named. */
function judge(graph: Graph, candidate: Candidate): Refusal | undefined {
  const { lineCount, reaching, about, removed, hiding } = candidate;
  if (isCentral(graph, candidate)) {
    const detail = `only ${about.length} of the ${reaching.length} tests that reach it are about it`;
    return refuse('too-central', detail);
  }
  const limit = candidate.anchor.kind === 'large' ? MAX_LINES.large : MAX_LINES.other;
  if (lineCount > limit) return refuse('too-large', `${lineCount} lines, and the limit is ${limit}`);

  const shells = candidate.outermost.filter((node) => candidate.stubs.has(node)).length;
  // With more, the workspace would show the feature's whole outline.
  if (shells > graph.codebase.conventions.maxStubs)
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
