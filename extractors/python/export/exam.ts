import { isUtf8 } from 'node:buffer';
import type { TaskTrees } from '../../../dataset/files/task-trees.js';
import type { EnvironmentRecord, EnvironmentSettings } from '../../../dataset/schema/repository.js';
import type { Task } from '../../../dataset/schema/task.js';
import { baseVariables, ISOLATED } from '../../../runtime/layout.js';
import { editsBetween, type Tree, type TreeFile } from '../../../tree/tree.js';
import type { TimeLimits } from '../../seam/test-run.js';
import { jobFiles } from '../pytest/invocation.js';
import { PROBE_FOLDER } from '../sandbox/probe.js';
import { WORKSPACE_FOLDER, workspaceVariables } from '../sandbox/workspace.js';
import { callsGit } from '../services/calls-git.js';
import { isEmpty, planOf } from '../services/plan.js';
import { standaloneEnvironment } from '../settings/standalone.js';

/** Grades `/testbed` in a task's image, given the path of an exam. */
export const GRADE_COMMAND = `${ISOLATED.prefix}/bin/python -E -s -B /opt/featcarve/grade.py`;

/** The grader puts its own folder in place of this one. */
const ROOT = '/featcarve-grading-root';

export interface GradingSpecRequest {
  task: Task;
  trees: TaskTrees;
  environment: EnvironmentRecord;
  source: Tree;
  limits: TimeLimits;
  /** Test files that cannot be loaded even on the source. */
  unloadable: readonly string[];
}

/** What `grader/exam.py` reads. It holds the hidden tests, and so is never part of an image. */
export function describeGrading({
  task,
  trees,
  environment,
  source,
  limits,
  unloadable,
}: GradingSpecRequest): object {
  const settings = settingsOf(task, environment);
  const workspace = `${ROOT}/${WORKSPACE_FOLDER}`;
  const paths = { root: ROOT, workspace, output: `${ROOT}/output`, bytecodeCache: null };
  const job = jobFiles(settings, { limits, skip: unloadable }, paths, trees.solved);
  const read = (name: string): string => job.get(`${PROBE_FOLDER}/${name}`)?.bytes.toString() ?? '';
  const hidden = [...editsBetween(trees.workspace, trees.withTests)];
  const generated = task.level === 1 ? [...environment.generated.keys()] : [];
  const untracked = generated.filter((path) => !trees.solved.has(path));
  const plan = { ...planOf(settings), git: callsGit(source), untracked };
  const { PATH: _, ...base } = baseVariables({ ...ISOLATED, root: ROOT });
  return {
    format: 1,
    tests: { fail_to_pass: task.fail_to_pass, pass_to_pass: task.pass_to_pass },
    hidden: Object.fromEntries(hidden.flatMap(([path, file]) => (file ? [[path, encode(file)]] : []))),
    protected: [...task.protected, ...untracked],
    reference: [...editsBetween(trees.withTests, trees.solved).keys()],
    import_roots: task.import_roots,
    cwd: settings.pytest.cwd,
    env: { ...base, ...storedVariables(settings, workspace) },
    plan: isEmpty(plan) ? null : plan,
    pass_env: settings.overrides.pass_env ?? [],
    ini: read('pytest.ini'),
    job: JSON.parse(read('job.json')),
    root: ROOT,
    seconds: limits.runSeconds,
  };
}

/** A test's id as the grader prints it. `label` in grade.py must agree. */
export function testLabel(test: string): string {
  return test.replace(/[^!-$&-~]/gu, encodeURIComponent);
}

export function settingsOf(task: Task, environment: EnvironmentRecord): EnvironmentSettings {
  const { settings } = task.level === 1 ? environment : standaloneEnvironment(environment);
  return { ...settings, import_roots: task.import_roots };
}

/** Without those of `pass_env`, whose values are never stored. */
export function storedVariables(settings: EnvironmentSettings, workspace: string): Record<string, string> {
  return workspaceVariables({ ...settings, overrides: { env: settings.overrides.env } }, workspace);
}

function encode({ bytes, mode }: TreeFile): object {
  return isUtf8(bytes) ? { mode, text: bytes.toString() } : { mode, base64: bytes.toString('base64') };
}
