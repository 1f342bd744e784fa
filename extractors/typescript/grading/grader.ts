import type { Grader } from '../../seam/grading.js';
import { runWithCanaries } from '../../shared/grading/canaries.js';
import { review } from '../../shared/grading/review.js';
import { testRunner } from '../../shared/runner/runner.js';
import { testLauncher } from '../runner/launcher.js';
import type { Installation } from '../sandbox/installation.js';
import { faultOf } from './fault.js';
import { runnerSettingsOf } from './set-up-files.js';
import { shapeReader } from './shape.js';
import { findSteering } from './steering.js';

export function typescriptGrader(installation: Installation): Grader {
  const runner = testRunner(installation.environment, testLauncher(installation, { isUntrusted: true }));
  return {
    findSteering: (submission) => findSteering(submission, runnerSettingsOf(installation.record.settings)),
    run: (submission, request) => runWithCanaries(runner, submission, request),
    faultOf,
    review: (submission) => review(submission, shapeReader),
  };
}
