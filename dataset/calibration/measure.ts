import { compareText, groupBy, unique } from '../../base/collections.js';
import { GUESSABLE } from '../schema/flags.js';
import { SPEC_LEVELS } from '../schema/spec-level.js';
import type { Task } from '../schema/task.js';
import { distinctAttempts, type RecordedAttempt, type Setup } from './record.js';

export interface Tally {
  attempts: number;
  resolved: number;
}

/** How the recorded attempts did on a task as it is now. */
export interface Calibration extends Tally {
  /** From the vaguest statement to the fullest. */
  setups: (Setup & Tally & { runs: string[] })[];
  /** The tests that failed in every attempt whose tests ran. Empty once one is resolved. */
  always_failed: string[];
}

/** Attempts at another form of the task say nothing of this one. Null where none is left. */
export function measure(recorded: readonly RecordedAttempt[], digest: string): Calibration | null {
  const attempts = distinctAttempts(recorded.filter((attempt) => attempt.digest === digest));
  if (attempts.length === 0) return null;
  const setups = [...groupBy(attempts, ({ setup }) => orderOf(setup))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, group]) => ({
      ...group[0].setup,
      ...tally(group),
      runs: unique(group.map(({ run }) => run)).sort(),
    }));
  const [first = [], ...others] = attempts.flatMap(({ failed }) => (failed ? [new Set(failed)] : []));
  const always_failed = [...first].filter((test) => others.every((failed) => failed.has(test))).sort();
  return { ...tally(attempts), setups, always_failed };
}

export function isGuessable(calibration: Calibration | null): boolean {
  return (calibration?.setups ?? []).some(
    ({ spec, oracle, visible_tests, resolved }) =>
      resolved > 0 && spec === 'fuzzy-1' && !oracle && visible_tests === null,
  );
}

/** The task with the flag `guessable` set or cleared. It is the very same object when that changes nothing. */
export function withGuessable(task: Task, calibration: Calibration | null): Task {
  const isDue = isGuessable(calibration);
  if (task.flags.includes(GUESSABLE) === isDue) return task;
  const flags = isDue ? [...task.flags, GUESSABLE] : task.flags.filter((flag) => flag !== GUESSABLE);
  return { ...task, flags };
}

function tally(attempts: readonly RecordedAttempt[]): Tally {
  return {
    attempts: attempts.length,
    resolved: attempts.filter(({ status }) => status === 'resolved').length,
  };
}

function orderOf({ spec, oracle, visible_tests, interface: signatures, agent, model }: Setup): string {
  return JSON.stringify([SPEC_LEVELS.indexOf(spec), oracle, visible_tests ?? '', signatures, agent, model]);
}
