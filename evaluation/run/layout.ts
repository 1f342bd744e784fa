import { join } from 'node:path';

/** What a run's folder holds. `infer` writes the first two, and `eval` the report. */
export const RUN_FILES = {
  record: 'run.json',
  predictions: 'output.jsonl',
  report: 'report.json',
} as const;

/** What an attempt's folder holds. `infer` writes the oracle's log, and `eval` the rest. */
const ATTEMPT_FILES = {
  oracle: 'oracle.json',
  result: 'result.json',
  log: 'tests.log',
} as const;

export interface AttemptId {
  instance_id: string;
  n_attempt: number;
}

export function attemptFile(run: string, attempt: AttemptId, file: keyof typeof ATTEMPT_FILES): string {
  return join(run, 'attempts', attempt.instance_id, String(attempt.n_attempt), ATTEMPT_FILES[file]);
}
