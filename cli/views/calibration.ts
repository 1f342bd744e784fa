import type { Calibration } from '../../dataset/calibration/measure.js';
import { describeGiven, describeSolver, describeTally } from '../../dataset/calibration/wording.js';
import type { CalibrateResult } from '../../evaluation/calibrate/calibrate.js';
import { count, section, table } from '../terminal/layout.js';
import type { Paragraph } from '../terminal/print.js';
import { describeKeptHard, splitTable } from './splits.js';

const SHOWN_TESTS = 5;

function unresolvedTask({
  id,
  attempts,
  always_failed: tests,
}: CalibrateResult['unresolved'][number]): string {
  const more =
    tests.length > SHOWN_TESTS ? [`and ${tests.length - SHOWN_TESTS} more, which "show" lists`] : [];
  const lines = [...tests.slice(0, SHOWN_TESTS), ...more].join('\n');
  return section(`${id} (${count(attempts, 'attempt')})`, lines || 'no test is known to fail in all');
}

export function describeCalibrating(result: CalibrateResult): Paragraph[] {
  const { runs, tasks, guessable, unresolved } = result;
  const rows = runs.map(({ name, added, known, ignored }) => [name, added, known, ignored]);
  return [
    table(['Run', 'New attempts', 'Recorded before', 'Ignored'], rows),
    section('Guessable: resolved from fuzzy-1 with no oracle', guessable.join('\n')),
    section(
      'Resolved by nobody. Check that the statement is enough for the tests that all attempts fail:',
      unresolved.map(unresolvedTask).join('\n'),
    ),
    splitTable(result),
    describeKeptHard(result),
    `The dataset has attempts at ${count(tasks.length, 'task')}.`,
  ];
}

export function describeCalibration(calibration: Calibration | null): Paragraph[] {
  if (!calibration) return [];
  const rows = calibration.setups.map((setup) => [
    describeGiven(setup),
    describeSolver(setup),
    describeTally(setup),
    setup.runs.join(', '),
  ]);
  return [
    section('Measured difficulty', table(['Given', 'Solver', 'Resolved', 'Runs'], rows)),
    section('Tests that all attempts fail', calibration.always_failed.join('\n')),
  ];
}
