import { UsageError } from '../../base/errors.js';
import { fingerprint } from '../../base/fingerprint.js';
import type { RecordedAttempt, Setup } from '../../dataset/calibration/record.js';
import type { GradedRun } from '../run/open.js';
import type { Result } from '../run/result.js';
import type { RunSettings } from '../run/settings.js';

/** What a user says about runs that do not know it themselves. */
export type StatedSetup = Partial<Pick<Setup, 'agent' | 'model' | 'spec' | 'oracle'>>;

export type LocatedRun = GradedRun & { dir: string };

/** `eval -p gold` and `eval -p empty` check the tasks, and are nobody's attempt at them. */
export function isControl({ agent }: RunSettings): boolean {
  return agent === 'gold' || agent === 'empty';
}

/** Only `infer` sees what an agent is given. */
export function isInferred(settings: RunSettings): boolean {
  return !isControl(settings) && (settings.agent ?? settings.agent_command) !== null;
}

export function checkStated({ name, report: { settings } }: GradedRun, stated: StatedSetup): void {
  if (!isInferred(settings)) return;
  for (const key of ['spec', 'oracle'] as const) {
    if ((stated[key] ?? settings[key]) === settings[key]) continue;
    throw new UsageError(
      `The run ${name} was made by infer, and its ${key} is ${settings[key]}. Calibrate it without that flag.`,
    );
  }
}

export function attemptOf({ name, dir, report: { settings } }: LocatedRun, result: Result): RecordedAttempt {
  const { instance_id, n_attempt, digest, status, fail_to_pass, pass_to_pass } = result;
  const failed = [...fail_to_pass.failed, ...pass_to_pass.failed];
  // Nothing that grading it again would change. A workspace or an older report has only its outcome to go by.
  const work = result.patch_sha256 ?? [status, failed, result.diagnosis?.size];
  const prediction = [instance_id, n_attempt, digest, work, result.usage];
  const setup = {
    // Not the command itself, which may hold a secret or a path.
    agent: settings.agent ?? (settings.agent_command && `command ${short(settings.agent_command, 6)}`),
    model: settings.model,
    spec: settings.spec,
    interface: settings.interface,
    oracle: settings.oracle || result.oracle !== null,
    visible_tests: settings.visible_tests,
  };
  return {
    key: short([prediction, setup], 16),
    folder_key: short([prediction, dir], 16),
    ...{ run: name, task: instance_id, digest, setup, stated: {}, status },
    failed: status === 'resolved' || status === 'unresolved' ? failed : null,
  };
}

/** What was said of a folder's attempt holds until something else is said, or it is graded with other settings. */
export function withStated(
  attempt: RecordedAttempt,
  given: StatedSetup,
  held: RecordedAttempt | undefined,
): RecordedAttempt {
  const earlier = held?.key === attempt.key ? held : undefined;
  const stated = { ...earlier?.stated, ...given };
  return { ...attempt, stated, setup: { ...attempt.setup, ...stated } };
}

function short(value: unknown, digits: number): string {
  return fingerprint(value).slice(0, digits);
}
