import type { VNode } from 'preact';
import type { Calibration } from '../../../dataset/calibration/measure.js';
import { describeGiven, describeSolver, describeTally } from '../../../dataset/calibration/wording.js';
import { Table } from '../shared/widgets.js';

export function Measured({ calibration: { setups, always_failed } }: { calibration: Calibration }): VNode {
  const rows = setups.map((setup) => [
    describeGiven(setup),
    describeSolver(setup),
    describeTally(setup),
    setup.runs.join(', '),
  ]);
  return (
    <section>
      <h3>Measured difficulty</h3>
      <Table head={['Given', 'Solver', 'Resolved', 'Runs']} rows={rows} />
      {always_failed.length > 0 && (
        <>
          <h3>Tests that all attempts fail</h3>
          <p class="note">Check that the statement says enough to pass them.</p>
          <pre>{always_failed.join('\n')}</pre>
        </>
      )}
    </section>
  );
}
