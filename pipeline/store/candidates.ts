import { compareText } from '../../collections.js';
import type { CandidateRecord } from '../../dataset/repository.js';
import type { Task } from '../../dataset/task.js';
import type { Codebase } from '../../extractors/codebase.js';
import type { Refusal } from '../refusal.js';
import { type Candidate, filesOf } from '../select/candidate.js';

const BLANK = { format: 1, reason: null, detail: null, lines: null, tests: null, task: null } as const;

export function proposedRecord(candidate: Candidate): CandidateRecord {
  const { name, lineCount, reaching } = candidate;
  return {
    ...BLANK,
    feature: name,
    files: filesOf(candidate),
    verdict: 'proposed',
    lines: lineCount,
    tests: reaching.length,
  };
}

export function verifiedRecord(candidate: Candidate, task: Task): CandidateRecord {
  return { ...proposedRecord(candidate), verdict: 'verified', task: task.id };
}

/** The refusals, largest first, and the files that were never considered. */
export function refusedRecords(
  refused: readonly { candidate: Candidate; refusal: Refusal }[],
  codebase: Codebase,
): CandidateRecord[] {
  const records = refused
    .toSorted(
      (a, b) =>
        b.candidate.lineCount - a.candidate.lineCount || compareText(a.candidate.name, b.candidate.name),
    )
    .map(
      ({ candidate, refusal: { reason, detail } }): CandidateRecord => ({
        ...proposedRecord(candidate),
        verdict: 'refused',
        reason,
        detail,
      }),
    );
  const leftAlone = codebase.leftAlone.map(
    ({ file, reason }): CandidateRecord => ({
      ...BLANK,
      feature: file,
      files: [file],
      verdict: 'left-alone',
      reason: 'unreadable',
      detail: reason,
    }),
  );
  return [...records, ...leftAlone];
}
