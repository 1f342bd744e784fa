import { measureSlowdown } from '../../../base/slowdown.js';
import { type RunTests, type TestRunner, type TimeLimits, wasStopped } from '../../seam/test-run.js';

class OutOfTime extends Error {
  constructor(readonly slowdown: number) {
    super();
  }
}

/**
 * A time-out or a kill may be the machine's fault, so the first one is never believed. The work then starts again in a fresh
 * sandbox, with limits that are as much longer as the machine is slower.
 */
export function withSecondTry(
  repeatedly: TestRunner['repeatedly'],
  measure: () => number = measureSlowdown,
): TestRunner['repeatedly'] {
  const untilTimeOut =
    (run: RunTests): RunTests =>
    async (request) => {
      const result = await run({ ...request, stopAtHang: true });
      if (!wasStopped(result)) return result;
      const slowdown = measure();
      // A suite that is too long for an idle machine would only take its hour again.
      if (request.trace && result.status === 'timed-out' && slowdown === 1) return result;
      throw new OutOfTime(slowdown);
    };
  return async (tree, work) => {
    try {
      return await repeatedly(tree, (run) => work(untilTimeOut(run)));
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      return repeatedly(tree, (run) =>
        work((request) => run({ ...request, limits: stretch(request.limits, error.slowdown) })),
      );
    }
  };
}

function stretch({ runSeconds, testSeconds, own, hangSeconds }: TimeLimits, times: number): TimeLimits {
  return {
    runSeconds: times * runSeconds,
    testSeconds: times * testSeconds,
    hangSeconds: hangSeconds && times * hangSeconds,
    own: own && {
      callSeconds: times * own.callSeconds,
      fixtureSeconds: times * own.fixtureSeconds,
      slow: Object.fromEntries(Object.entries(own.slow).map(([test, seconds]) => [test, times * seconds])),
    },
  };
}
