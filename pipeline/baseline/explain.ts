import { groupBy, unique } from '../../base/collections.js';
import { FeatcarveError } from '../../base/errors.js';
import { fileOfTest } from '../../dataset/schema/test-id.js';
import type { Cure } from '../../extractors/seam/cure.js';
import type { Project } from '../../extractors/seam/project.js';
import { describeProblem, isHang, type Problem, type TestRun } from '../../extractors/seam/test-run.js';
import { explain } from '../environment/explain.js';
import type { RepositoryRun } from '../job/run.js';
import type { Source } from '../source/source.js';
import type { Baseline } from './baseline.js';
import type { SuiteError, SuiteFailure } from './suite-error.js';

/** Fewer failures than this share of the suite are not worth another install. */
const NOTABLE_LOSS = 0.05;
/** The end of a log holds the error that stopped the run. */
const LOG_END = 4000;

/** The error that the user sees: the cause, and what to do about it. */
export async function explainSuiteFailure(
  { target }: RepositoryRun,
  project: Project,
  source: Source,
  { kind, message, run }: SuiteError,
): Promise<Error> {
  const cure = findCure(project, kind, run);
  return new FeatcarveError(await explain(target, source, { problem: message, cure, log: run.log }));
}

/** For a suite that works in part: warns where one cause, which has a cure, costs many tests. */
export async function warnOfLostTests(
  { target, report }: RepositoryRun,
  project: Project,
  source: Source,
  { traced }: Baseline,
): Promise<void> {
  for (const [text, lost] of commonestFirst(traced)) {
    const files = lost.filter(({ id }) => traced.uncollected.has(id));
    if (files.length === 0 && lost.length < NOTABLE_LOSS * traced.collected.length) continue;
    const cure = project.cure({ kind: 'error', text });
    if (!cure) continue;
    const what = files[0]
      ? `The tests of ${files[0].id}${files.length > 1 ? ' and other files' : ''}`
      : `${lost.length} tests`;
    const problem = `${what} are lost to ${describeProblem(lost[0]?.problem)}`;
    return report.warn(await explain(target, source, { problem, cure, log: traced.log }));
  }
}

/** A run's problems as text, each with the tests and files that have it. */
function commonestFirst(run: TestRun): [string, { id: string; problem: Problem }[]][] {
  const failed = [...run.uncollected, ...run.results].flatMap(([id, { outcome, problem }]) =>
    problem && (outcome === 'failed' || outcome === 'error') ? { id, problem } : [],
  );
  if (run.problem) failed.unshift({ id: '', problem: run.problem });
  const groups = groupBy(failed, ({ problem }) => `${problem.type}: ${problem.message}`);
  return [...groups].sort(([, a], [, b]) => b.length - a.length).slice(0, 10);
}

function findCure(project: Project, kind: SuiteFailure, run: TestRun): Cure | undefined {
  if (kind === 'too-flaky' || kind === 'no-own-code') return project.cure({ kind });
  if (kind === 'unfinished') {
    const files = unique([...run.results].flatMap(([id, result]) => (isHang(result) ? fileOfTest(id) : [])));
    if (files.length > 0) return project.cure({ kind: 'hanging', files });
    const timeout = Math.ceil(4 * Math.max(run.seconds, 60));
    return { advice: 'It needs more time.', overrides: { timeout } };
  }
  const texts = [...commonestFirst(run).map(([text]) => text), run.log.slice(-LOG_END)];
  return texts.map((text) => project.cure({ kind: 'error', text })).find(Boolean);
}
