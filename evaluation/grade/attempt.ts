import { compareText } from '../../base/collections.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun } from '../../extractors/seam/grading.js';
import { applyEdits, editsBetween } from '../../tree/tree.js';
import { compareWithReference } from '../agreement/compare-with-reference.js';
import { runCheck } from '../diagnose/checks.js';
import { traceFacts } from '../diagnose/facts.js';
import { countBy, distinctFailures, listFailures } from '../diagnose/failures.js';
import { scoreParts } from '../diagnose/parts.js';
import type { PlannedAttempt } from '../plan/plan.js';
import type { AttemptDiagnosis, Judgement, Result } from '../run/result.js';
import type { RunSettings } from '../run/settings.js';
import { runGuarded } from './allowances.js';
import { applySolution, unpackTask } from './apply.js';
import { excuseFlaky } from './flaky.js';
import { judge, withoutTests } from './judge.js';
import { screen } from './protect.js';

/** What all attempts of a run are graded with. */
export interface GradingInputs {
  dataset: Dataset;
  settings: RunSettings;
  checks: readonly string[];
  /** For a caller that keeps a task's trees from one attempt to the next. */
  unpack?: typeof unpackTask;
}

export interface Grade
  extends Judgement,
    Partial<
      Pick<Result, 'excused' | 'suspicious' | 'agreement' | 'ignored_files' | 'failure_modes' | 'diagnosis'>
    > {
  log?: string;
}

export async function gradeSolution(
  { task, solution, conversation }: PlannedAttempt,
  { dataset, settings, checks: commands, unpack = unpackTask }: GradingInputs,
  openRepository: () => Promise<ReopenedRepository>,
): Promise<Grade> {
  if (solution.kind === 'missing')
    return withoutTests(task, solution.status ?? 'missing', solution.reason ?? 'There is no prediction.');
  const repository = await openRepository();
  const { grader } = repository.project;
  const unpacked = await unpack(dataset, repository.files, task, settings.visible_tests);
  const applied = await applySolution(unpacked, solution);
  if (applied.status === 'not-applied') return withoutTests(task, 'not-applied', applied.reason);

  const screened = await screen(unpacked, applied.edits, grader);
  const {
    outcome,
    submission,
    restored,
    suspicious: seen,
  } = await runGuarded(repository, screened.submission);
  const ignored_files = [...applied.litter, ...screened.ignored, ...restored].sort(compareText);
  if (outcome.status === 'wrecked')
    return { ...withoutTests(task, 'tampered', `It wrecks its sandbox: ${outcome.cause}`), ignored_files };
  const { run, excused } = await excuseFlaky(repository, submission, outcome.run);
  const judgement = judge(task, run);
  const suspicious = [
    ...seen,
    ...(grader.findSuspicious?.(submission, judgement.status === 'resolved') ?? []),
  ];
  const grade = { ...judgement, excused, suspicious, ignored_files, log: logOf(run) };
  if (judgement.status === 'tampered') return grade;

  const failures = listFailures(judgement, run, grader);
  const failed = failures.map(({ test }) => test);
  const reference = editsBetween(unpacked.withTests, unpacked.solved);
  const checks: AttemptDiagnosis['checks'] = [];
  for (const command of commands)
    checks.push(await runCheck(repository, applyEdits(unpacked.start, applied.edits), command));
  const diagnosis = {
    kinds: countBy(failures, ({ kind }) => kind),
    failures: distinctFailures(failures),
    ...grader.review(submission),
    parts: await scoreParts(dataset, task, judgement.fail_to_pass.passed),
    facts: traceFacts(unpacked.files.facts, failed, settings, conversation),
    outside_files: [...submission.edits.keys()].filter((path) => !reference.has(path)).sort(),
    checks,
  };
  const { agreement, suspicious: unlike } = await compareWithReference(
    repository,
    unpacked,
    submission,
    judgement,
  );
  const failure_modes = countBy(failures, ({ problem }) => problem.type);
  return { ...grade, agreement, suspicious: [...suspicious, ...unlike], failure_modes, diagnosis };
}

function logOf({ log, canaries }: GuardedRun): string {
  const notes = [...canaries.keys()].map((test) => `${test} is a canary: it must fail, and is not graded.\n`);
  return log + notes.join('');
}
