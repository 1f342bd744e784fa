import type { TreeFile } from '../../../tree/tree.js';
import type { Notice, Problem, TestResult, TestRun } from '../../seam/test-run.js';
import { checkSignatures, readEvents, testEvent } from './events.js';

/** What one test process reported. */
export interface Outcomes extends Pick<TestRun, 'results' | 'uncollected'> {
  /** Missing if loading never ended. */
  collected?: TestRun['collected'];
  /** The test or file that began and never ended. */
  unfinished?: string;
  notices: Notice[];
}

const FORGED: Notice = { kind: 'forgery', subject: '', message: "It wrote into the runner's results." };

/** With a key, only what is signed counts. */
export function readOutcomes(
  file: TreeFile | undefined,
  finish: (raw: Problem) => Problem,
  key?: string,
): Outcomes {
  const { signed, isForged } = file && key ? checkSignatures(file, key) : { signed: file, isForged: false };
  const seen: Outcomes = { results: new Map(), uncollected: new Map(), notices: isForged ? [FORGED] : [] };
  for (const event of readEvents(signed, testEvent)) {
    if (event.event === 'notice') {
      seen.notices.push({ kind: event.kind, subject: event.subject, message: event.message });
      continue;
    }
    seen.unfinished = event.event === 'begin' ? event.id : undefined;
    if (event.event === 'collected') seen.collected = event.ids;
    if (event.event === 'result' || event.event === 'uncollected') {
      const result: TestResult = { outcome: event.outcome, seconds: 'seconds' in event ? event.seconds : 0 };
      if (event.event === 'result') result.callSeconds = event.call_seconds;
      if (event.problem) result.problem = finish(event.problem);
      const results = event.event === 'result' ? seen.results : seen.uncollected;
      // A second report on a test never turns a failure into a pass.
      if (result.outcome !== 'passed' || !results.has(event.id)) results.set(event.id, result);
    }
  }
  return seen;
}
