import { taskTrees } from '../../dataset/files/task-trees.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { GuardedRun } from '../../extractors/seam/grading.js';
import { applyEdits, editsBetween } from '../../tree/tree.js';
import { runCheck } from '../diagnose/checks.js';
import { traceFacts } from '../diagnose/facts.js';
import { countBy, distinctFailures, listFailures } from '../diagnose/failures.js';
import { scoreParts } from '../diagnose/parts.js';
import type { PlannedAttempt } from '../plan/plan.js';
import type { AttemptDiagnosis, Result } from '../run/result.js';
import type { RunSettings } from '../run/settings.js';
import { applySolution, startingTree, type UnpackedTask } from './apply.js';
import { excuseFlaky } from './flaky.js';
import { type Judgement, judge, withoutTests } from './judge.js';
import { screen } from './protect.js';
import { runTests } from './run-tests.js';

/** What all attempts at one repository's tasks share. */
export interface RepositoryGrader {
  dataset: Dataset;
  /** Installs the environment when it is first called. */
  repository(): Promise<ReopenedRepository>;
  settings: RunSettings;
  checks: readonly string[];
}

export interface Grade
  extends Judgement,
    Partial<Pick<Result, 'ignored_files' | 'failure_modes' | 'diagnosis'>> {
  log?: string;
}

export async function gradeSolution(
  desk: RepositoryGrader,
  { task, solution, conversation }: PlannedAttempt,
): Promise<Grade> {
  if (solution.kind === 'missing') return withoutTests(task, 'missing', 'There is no prediction.');
  const repository = await desk.repository();
  const { grader } = repository.project;
  const unpacked = await unpack(desk, repository, task);
  const applied = await applySolution(unpacked, solution);
  if (applied.status === 'not-applied') return withoutTests(task, 'not-applied', applied.reason);

  const { submission, ignored: ignored_files } = await screen(unpacked, applied.edits, grader);
  const outcome = await runTests(repository, submission);
  if (outcome.status === 'wrecked')
    return { ...withoutTests(task, 'tampered', `It wrecks its sandbox: ${outcome.cause}`), ignored_files };
  const run = await excuseFlaky(repository, submission, outcome.run);
  const verdict = judge(task, run);
  const grade = { ...verdict, ignored_files, log: logOf(run) };
  if (verdict.status === 'tampered') return grade;

  const failures = listFailures(verdict, run, grader);
  const reference = editsBetween(unpacked.withTests, unpacked.solved);
  const checks: AttemptDiagnosis['checks'] = [];
  for (const command of desk.checks)
    checks.push(await runCheck(repository, applyEdits(unpacked.start, applied.edits), command));
  const diagnosis = {
    kinds: countBy(failures, ({ kind }) => kind),
    failures: distinctFailures(failures),
    ...grader.review(submission),
    parts: await scoreParts(desk.dataset, task, verdict.fail_to_pass.passed),
    facts: traceFacts(
      unpacked.files.facts,
      failures.map(({ test }) => test),
      desk.settings,
      conversation,
    ),
    outside_files: [...submission.edits.keys()].filter((path) => !reference.has(path)).sort(),
    checks,
  };
  return { ...grade, failure_modes: countBy(failures, ({ problem }) => problem.type), diagnosis };
}

async function unpack(
  { dataset, settings }: RepositoryGrader,
  repository: ReopenedRepository,
  task: Task,
): Promise<UnpackedTask> {
  const files = await dataset.taskFiles(task);
  const trees = await taskTrees(repository.files, files);
  const start = await startingTree(trees, files, settings.visible_tests);
  return { ...trees, files, start, generated: repository.files.environment.generated };
}

function logOf({ log, canaries }: GuardedRun): string {
  return (
    log +
    [...canaries.keys()].map((test) => `${test} is a canary: it must fail, and is not graded.\n`).join('')
  );
}
