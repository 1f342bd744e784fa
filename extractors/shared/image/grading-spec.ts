import { isUtf8 } from 'node:buffer';
import { digestOf } from '../../../base/fingerprint.js';
import { LIMITS } from '../../../base/size-limits.js';
import { findTestData } from '../../../dataset/files/test-data.js';
import { baseVariables, ISOLATED } from '../../../runtime/layout.js';
import { LITTER, LITTER_MARK } from '../../../tree/litter.js';
import { editsBetween, type TreeFile } from '../../../tree/tree.js';
import type { ImageRequest } from '../../seam/exporter.js';
import type { RunPaths } from '../runner/launcher.js';
import { WORKSPACE_FOLDER } from '../runner/workspace.js';
import { isEmptyPlan } from '../services/plan.js';
import type { ImageParts } from './parts.js';

/** The grader puts its own folder in place of this one. */
const root = '/featcarve-grading-root';

export const GRADING_PATHS: RunPaths = {
  root,
  workspace: `${root}/${WORKSPACE_FOLDER}`,
  output: `${root}/output`,
};

/** The fields that every language's grader reads. They hold the hidden tests, and so are never part of an image. */
export function describeGrading(
  { task, trees, repository, limits }: ImageRequest,
  parts: ImageParts,
): object {
  const hidden = [...editsBetween(trees.workspace, trees.withTests)];
  const reference = [...editsBetween(trees.withTests, trees.solved)];
  const generated = task.level === 1 ? [...repository.environment.generated.keys()] : [];
  const untracked = generated.filter((path) => !trees.solved.has(path));
  const plan = { ...parts.plan, git: parts.needsGit, untracked };
  const { PATH: _, ...base } = baseVariables({ ...ISOLATED, root });
  return {
    format: 1,
    tests: { fail_to_pass: task.fail_to_pass, pass_to_pass: task.pass_to_pass },
    hidden: Object.fromEntries(hidden.flatMap(([path, file]) => (file ? [[path, encode(file)]] : []))),
    protected: [
      ...task.protected,
      ...findTestData({ task, before: trees.withTests, solved: trees.solved }),
      ...untracked,
    ],
    generated: untracked,
    reference: reference.map(([path]) => path),
    // The spec must not give the reference away, but may know it when it sees it.
    reference_sha256: Object.fromEntries(
      reference.flatMap(([path, file]) => (file ? [[path, digestOf(file.bytes)]] : [])),
    ),
    litter: { pattern: LITTER.source, mark: LITTER_MARK.source },
    most_bytes: LIMITS.patch,
    import_roots: task.import_roots,
    cwd: plan.cwd,
    env: { ...base, ...parts.variables(GRADING_PATHS.workspace) },
    plan: isEmptyPlan(plan) ? null : plan,
    pass_env: parts.settings.overrides.pass_env ?? [],
    root,
    seconds: limits.runSeconds,
  };
}

function encode({ bytes, mode }: TreeFile): object {
  return isUtf8(bytes) ? { mode, text: bytes.toString() } : { mode, base64: bytes.toString('base64') };
}
