import { z } from 'zod';
import type { TestId } from '../../../dataset/schema/test-id.js';
import type { TreeFile } from '../../../tree/tree.js';
import type { Problem, TestResult } from '../../seam/test-run.js';
import { readEvents } from '../sandbox/probe.js';

const outcome = z.enum(['passed', 'failed', 'error', 'skipped', 'xfailed', 'xpassed']);
const problem = z.object({ type: z.string(), message: z.string() }).nullable();

const eventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('begin'), id: z.string() }),
  z.object({ event: z.literal('collected'), ids: z.array(z.string()) }),
  z.object({ event: z.literal('uncollected'), id: z.string(), outcome, problem }),
  z.object({
    event: z.literal('result'),
    id: z.string(),
    outcome,
    seconds: z.number(),
    call_seconds: z.number().optional(),
    problem,
  }),
]);

/** What one pytest process reported. */
export interface Outcomes {
  /** Undefined if collection never ended. */
  collected: TestId[] | undefined;
  results: Map<TestId, TestResult>;
  uncollected: Map<string, TestResult>;
  /** The test or file that began and never ended. */
  unfinished: string | undefined;
}

export function readOutcomes(file: TreeFile | undefined, scrub: (text: string) => string): Outcomes {
  const seen: Outcomes = {
    collected: undefined,
    results: new Map(),
    uncollected: new Map(),
    unfinished: undefined,
  };
  for (const event of readEvents(file, eventSchema)) {
    seen.unfinished = event.event === 'begin' ? event.id : undefined;
    if (event.event === 'collected') seen.collected = event.ids;
    if (event.event === 'result' || event.event === 'uncollected') {
      const result: TestResult = { outcome: event.outcome, seconds: 'seconds' in event ? event.seconds : 0 };
      if (event.event === 'result') result.callSeconds = event.call_seconds;
      if (event.problem) result.problem = toProblem(event.problem.type, scrub(event.problem.message));
      const results = event.event === 'result' ? seen.results : seen.uncollected;
      // A second word on a test never turns a failure into a pass.
      if (result.outcome !== 'passed' || !results.has(event.id)) results.set(event.id, result);
    }
  }
  return seen;
}

const MISSING_NAME = /(?:cannot import name|has no attribute|No module named|^name) '(?:[^']*\.)?([^'.]+)'/;

function toProblem(type: string, message: string): Problem {
  const missing = MISSING_NAME.exec(message)?.[1];
  return missing ? { type, message, missing } : { type, message };
}

/** When pytest cannot start, as with a broken `conftest.py`, its output is all there is to quote. */
export function problemFromOutput(output: string): Problem {
  const lines = output.trim().split('\n');
  const raised = lines.map((line) =>
    /^(?:E\s+|INTERNALERROR> )?([\w.]+(?:Error|Exception)|ERROR): (.*)/.exec(line),
  );
  const last = raised.findLast((match) => match !== null);
  return last ? toProblem(last[1] ?? '', last[2] ?? '') : { type: 'Crash', message: lines.at(-1) ?? '' };
}
