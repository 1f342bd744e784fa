import { isUtf8 } from 'node:buffer';
import type { Task } from '../../../dataset/schema/task.js';
import { baseVariables, ISOLATED } from '../../../runtime/layout.js';
import { editsBetween, type TreeFile } from '../../../tree/tree.js';
import type { ImageRequest } from '../../seam/exporter.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { isEmptyPlan } from '../../shared/services/plan.js';
import { describeJob, renderIni } from '../pytest/job.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import { callsGit } from '../services/calls-git.js';
import { planOf } from '../services/control.js';
import type { PythonEnvironment, PythonSettings } from '../settings/schema.js';
import { standaloneEnvironment } from '../settings/standalone.js';

/** Grades `/testbed` in a task's image, given the path of an exam. */
export const GRADE_COMMAND = `${ISOLATED.prefix}/bin/python -E -s -B /opt/featcarve/grade.py`;

/** The grader puts its own folder in place of this one. */
const ROOT = '/featcarve-grading-root';

/** What `grader/exam.py` reads. It holds the hidden tests, and so is never part of an image. */
export function describeGrading({ task, trees, repository, limits }: ImageRequest<PythonSettings>): object {
  const { environment, source, baseline } = repository;
  const unloadable = baseline.left_out.map(({ test }) => test);
  const settings = settingsOf(task, environment);
  const workspace = `${ROOT}/${WORKSPACE_FOLDER}`;
  const paths = { root: ROOT, workspace, output: `${ROOT}/output` };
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
    plan: isEmptyPlan(plan) ? null : plan,
    pass_env: settings.overrides.pass_env ?? [],
    ini: renderIni(settings),
    job: describeJob(settings, { limits, skip: unloadable }, paths, trees.solved),
    root: ROOT,
    seconds: limits.runSeconds,
  };
}

export function settingsOf(task: Task, environment: PythonEnvironment): PythonSettings {
  const { settings } = task.level === 1 ? environment : standaloneEnvironment(environment);
  return { ...settings, import_roots: task.import_roots };
}

/** Without those of `pass_env`, whose values are never stored. */
export function storedVariables(settings: PythonSettings, workspace: string): Record<string, string> {
  return workspaceVariables({ ...settings, overrides: { env: settings.overrides.env } }, workspace);
}

function encode({ bytes, mode }: TreeFile): object {
  return isUtf8(bytes) ? { mode, text: bytes.toString() } : { mode, base64: bytes.toString('base64') };
}
