import { ISOLATED } from '../../../runtime/layout.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import type { ImageRequest } from '../../seam/exporter.js';
import { GRADING_PATHS } from '../../shared/image/grading-spec.js';
import { GRADER_FOLDER } from '../../shared/image/parts.js';
import { instrument } from '../instrument/instrument.js';
import { CANARY_PLACEHOLDER, type GraderFields } from '../probe/protocol/grading-spec.js';
import { describeJob } from '../runner/job.js';
import { canariesOf, superviseCommand } from '../runner/launcher.js';
import { probeFiles, probeProgram } from '../runner/programs.js';
import type { TypeScriptSettings } from '../settings/schema.js';
import { isCode } from '../syntax/parse.js';
import { runnerSettingsOf } from './set-up-files.js';

/** The agent may have set the variable for its own runs. */
export const GRADE_COMMAND = `env -u NODE_OPTIONS ${ISOLATED.prefix}/bin/node ${GRADER_FOLDER}/grade.cjs`;

/** `eval` runs the reference solution to learn which changes to let through. An image has no reference. */
const WRITES =
  /\b((write|append|copy|output)(File|Json)|createWriteStream|rename|unlink|rm|cp|chmod|utimes)(Sync)?\(|child_process|execa/;

/** The grader of a task's image: its folder `grader` of the build, and what `assembleImage` adds to the spec. */
export async function exportedGrader({
  task,
  trees,
  limits,
  repository,
}: ImageRequest<TypeScriptSettings>): Promise<{ files: Tree; fields: GraderFields }> {
  const { settings } = repository.environment;
  const request = {
    limits,
    only: [...task.fail_to_pass, ...task.pass_to_pass],
    skip: repository.baseline.left_out.map(({ test }) => test),
    canary: { name: CANARY_PLACEHOLDER, beside: '' },
    collectAll: true,
  };
  const instrumented = instrument(trees.withTests, { canary: canariesOf(request) });
  return {
    files: nestTree(
      'grader',
      new Map([['grade.cjs', await probeProgram('grade')], ...(await probeFiles(settings.suite.runner))]),
    ),
    fields: {
      job: describeJob(settings, request, GRADING_PATHS, trees.withTests, instrumented),
      launch: superviseCommand(settings, GRADING_PATHS),
      additions: Object.fromEntries(instrumented.additions),
      runs_scripts: runnerSettingsOf(settings).runsScripts,
      writes_files: task.protected.some(
        (path) => isCode(path) && WRITES.test(`${trees.withTests.get(path)?.bytes}`),
      ),
    },
  };
}
