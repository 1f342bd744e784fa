import { compareText } from '../../base/collections.js';
import type { CandidateRecord } from '../../dataset/schema/repository.js';
import type { Task } from '../../dataset/schema/task.js';
import type { Codebase } from '../../extractors/seam/codebase.js';
import { type Candidate, filesOf } from '../select/candidate.js';
import type { Refusal } from '../select/refusal.js';

const BLANK = {
  format: 1,
  level: 1,
  reason: null,
  detail: null,
  lines: null,
  tests: null,
  task: null,
} as const;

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
  return { ...proposedRecord(candidate), level: task.level, verdict: 'verified', task: task.id };
}

/** Largest first. `admit` gives the arguments of `extract` that would lift a refusal. */
export function refusedRecords(
  refused: readonly { candidate: Candidate; refusal: Refusal }[],
  level: Task['level'],
  admit?: (candidate: Candidate) => string[] | undefined,
): CandidateRecord[] {
  return refused
    .toSorted(
      (a, b) =>
        b.candidate.lineCount - a.candidate.lineCount || compareText(a.candidate.name, b.candidate.name),
    )
    .map(({ candidate, refusal: { reason, detail } }): CandidateRecord => {
      const flags = admit?.(candidate);
      return {
        ...proposedRecord(candidate),
        level,
        verdict: 'refused',
        reason,
        detail,
        ...(flags?.length ? { admitted_by: flags } : {}),
      };
    });
}

/** The files that were never considered. */
export function leftAloneRecords(codebase: Codebase): CandidateRecord[] {
  return codebase.leftAlone.map(
    ({ file, reason }): CandidateRecord => ({
      ...BLANK,
      feature: file,
      files: [file],
      verdict: 'left-alone',
      reason: 'unreadable',
      detail: reason,
    }),
  );
}
