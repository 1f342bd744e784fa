import { ISOLATED } from '../../../runtime/layout.js';
import { nestTree, textFile } from '../../../tree/tree.js';
import type { Exporter, ImageRequest, TaskImage } from '../../seam/exporter.js';
import { assembleImage } from '../../shared/image/image.js';
import { GRADER_FOLDER, type ImageParts, TESTBED } from '../../shared/image/parts.js';
import { planServices } from '../../shared/services/plan.js';
import { installNeedsSource } from '../environment/install/inputs.js';
import { imageFor } from '../environment/install/node.js';
import { installFolder } from '../environment/install/script.js';
import { DEBIAN_NODE } from '../environment/install/toolchain.js';
import { exportedGrader, GRADE_COMMAND } from '../grading/exported.js';
import { probeProgram } from '../runner/programs.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import type { TypeScriptSettings } from '../settings/schema.js';

const SLOTS = {
  addToolchain: `command -v npm >/dev/null || printf '%s\\n' ${DEBIAN_NODE.join(' ')} >>/tmp/packages.txt`,
  addHeaders: ':',
  indexArguments: 'ARG NPM_CONFIG_REGISTRY',
  emptyPackages: 'sh /tmp/system/empty-packages.sh',
  ignoredByGit: 'node_modules/',
};

// An agent needs npm. Whatever of the project npm itself holds is flagged when a task is made.
const EMPTY_PACKAGES = 'rm -rf /opt/yarn-* /usr/local/bin/yarn /usr/local/bin/yarnpkg\n';

const LINK_PACKAGES = `\nRUN node ${GRADER_FOLDER}/link-packages.cjs ${ISOLATED.prefix} ${TESTBED}\n`;

export const exporter: Exporter<TypeScriptSettings> = { installNeedsSource, describeImage };

async function describeImage(request: ImageRequest<TypeScriptSettings>): Promise<TaskImage> {
  const { environment, source } = request.repository;
  const { settings } = environment;
  // Of the source, only the dependency lists are read.
  const install = await installFolder(
    environment,
    installNeedsSource(environment) ? request.installSource : source,
  );
  const grader = await exportedGrader(request);
  const stored = { ...settings, overrides: { env: settings.overrides.env } };
  const parts: ImageParts = {
    settings,
    // Its set-up commands are part of its build, which the grader runs.
    plan: planServices(stored, settings.suite.cwd),
    slots: { ...SLOTS, baseImage: request.baseImage ?? imageFor({ majors: [Number(settings.node)] }) },
    packages: { kept: [], tools: [] },
    files: new Map([
      ...grader.files,
      ['grader/link-packages.cjs', await probeProgram('link-packages')],
      ['system/empty-packages.sh', textFile(EMPTY_PACKAGES)],
      ...nestTree('install', install),
    ]),
    gradeCommand: GRADE_COMMAND,
    needsGit: false,
    variables: (workspace) => workspaceVariables(stored, workspace),
  };
  const image = await assembleImage(
    { ...request, extension: LINK_PACKAGES + request.extension },
    parts,
    grader.fields,
  );
  return { ...image, packageFolders: ['node_modules'] };
}
