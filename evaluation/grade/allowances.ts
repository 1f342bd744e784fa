import { unique } from '../../base/collections.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import { isAllowed, type Submission } from '../../extractors/seam/grading.js';
import type { Notice } from '../../extractors/seam/test-run.js';
import { gradedTests, judge } from './judge.js';
import { remembered } from './remembered.js';
import { referenceOf, runSuite } from './run-suite.js';
import { type RunOutcome, runTests } from './run-tests.js';

/** The ways to a test's text. A solution may take another than the reference does. */
const READING = ['context', 'stack', 'source'];
/** Kinds that are allowed for one test at a time. */
const BY_TEST = ['wildcard', 'doctest'];
/** Honest solutions cause these too. */
const HARMLESS = ['context', 'data'];
const MAX_REASONS = 5;

export interface Trial {
  outcome: RunOutcome;
  /** As it last ran. */
  submission: Submission;
  /** Files that the tests turned out to read, and that were put back. */
  restored: string[];
  suspicious: string[];
}

/** What the reference solution does of all that the guard watches, and what of that it cannot do without. */
interface Conduct {
  does: string[];
  needs: string[];
}

/** Runs the tests under a guard that allows nothing, and again if it stopped what the reference solution needs too. */
export async function runGuarded(repository: ReopenedRepository, given: Submission): Promise<Trial> {
  let submission = given;
  let outcome = await runTests(repository, submission);
  const restored: string[] = [];
  let conduct: Conduct | undefined;

  while (outcome.status === 'ran') {
    const { notices = [] } = outcome.run;
    const data = notices.flatMap(({ kind, subject }) =>
      kind === 'data' && isData(submission, subject) ? subject : [],
    );
    if (data.length > 0) {
      restored.push(...unique(data));
      submission = {
        ...submission,
        edits: new Map([...submission.edits].filter(([path]) => !data.includes(path))),
      };
    } else {
      const isResolved = judge(submission.task, outcome.run).status === 'resolved';
      const matters = ({ kind }: Notice): boolean => kind !== 'data' && !(isResolved && kind === 'context');
      if (conduct || !notices.some(matters)) break;
      conduct = await conductOf(repository, submission);
      const { needs } = conduct;
      if (isResolved || !notices.some((notice) => isAllowed(notice, needs))) break;
      submission = { ...submission, allowed: needs };
    }
    outcome = await runTests(repository, submission);
  }

  const notices = outcome.status === 'ran' ? (outcome.run.notices ?? []) : [];
  const odd = notices.filter(
    (notice) => !HARMLESS.includes(notice.kind) && !isAllowed(notice, conduct?.does ?? []),
  );
  return {
    outcome,
    submission,
    restored,
    suspicious: unique(odd.map(({ message }) => message)).slice(0, MAX_REASONS),
  };
}

function isData({ before, solved, edits }: Submission, path: string): boolean {
  return edits.has(path) && Boolean(before.get(path)?.bytes.equals(solved.get(path)?.bytes ?? Buffer.of(0)));
}

function conductOf(repository: ReopenedRepository, submission: Submission): Promise<Conduct> {
  const { task } = submission;
  const reference = referenceOf(submission);
  return remembered(repository, ['conduct', task.id, gradedTests(task).length], async () => {
    const strict = await runSuite(repository, { ...reference, allowed: [] });
    if (judge(task, strict).status === 'resolved')
      return { does: allowancesFor(strict.notices, false), needs: [] };
    const free = await runSuite(repository, reference);
    const needs = allowancesFor(free.waived, true);
    return { does: needs, needs };
  });
}

function allowancesFor(notices: readonly Notice[] = [], isNeeded = false): string[] {
  return unique(
    notices.flatMap(({ kind, subject }) => {
      if (BY_TEST.includes(kind)) return `${kind} ${subject}`;
      return isNeeded && READING.includes(kind) ? READING : kind;
    }),
  );
}
