import { ISOLATED } from '../../../runtime/layout.js';
import { nestTree, type Tree } from '../../../tree/tree.js';
import type { Exporter, ImageRequest, TaskImage } from '../../seam/exporter.js';
import { GRADING_PATHS } from '../../shared/image/grading-spec.js';
import { assembleImage } from '../../shared/image/image.js';
import { GRADER_FOLDER, type ImageParts } from '../../shared/image/parts.js';
import { imageFor } from '../environment/interpreter/choose.js';
import { preferenceOfLock } from '../environment/interpreter/versions.js';
import { describeRules } from '../grading/steering.js';
import { guessWaivers } from '../grading/waivers.js';
import { describeJob, renderIni } from '../pytest/job.js';
import { probeCommand, probeFiles, pythonFiles } from '../sandbox/probe.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import { callsGit } from '../services/calls-git.js';
import { DRIVER_TOOLS, planOf, pythonControl } from '../services/control.js';
import type { PythonSettings } from '../settings/schema.js';
import { standaloneEnvironment } from '../settings/standalone.js';
import { installFolder, runsCommands } from './install.js';

const PYTHON = `${ISOLATED.prefix}/bin/python`;
export const GRADE_COMMAND = `${PYTHON} -E -s -B ${GRADER_FOLDER}/grade.py`;

const POSTGRES_DRIVER = /^(psycopg[\w-]*|pygresql|asyncpg)(==| @)/im;

const SLOTS = {
  addToolchain: "command -v python3 >/dev/null || printf '%s\\n' python3 python3-venv >>/tmp/packages.txt",
  addHeaders: '[ "$(command -v python3)" != /usr/bin/python3 ] || echo python3-dev >>/tmp/tools.txt',
  indexArguments: 'ARG PIP_INDEX_URL\nARG PIP_EXTRA_INDEX_URL\nARG PIP_TRUSTED_HOST',
  emptyPackages: 'python3 -I /tmp/system/describe_interpreter.py | python3 -I /tmp/system/empty_packages.py',
  ignoredByGit: '__pycache__/ .pytest_cache/',
};

export const exporter: Exporter<PythonSettings> = { installNeedsSource: runsCommands, describeImage };

async function describeImage(request: ImageRequest<PythonSettings>): Promise<TaskImage> {
  const { task, trees, limits, baseImage } = request;
  const { environment, source, baseline } = request.repository;
  const stored = task.level === 1 ? environment : standaloneEnvironment(environment);
  const settings = { ...stored.settings, import_roots: task.import_roots };
  const parts: ImageParts = {
    settings,
    plan: planOf(settings),
    slots: { ...SLOTS, baseImage: baseImage ?? imageFor(preferenceOfLock(settings.python, undefined)) },
    packages: POSTGRES_DRIVER.test(environment.lock)
      ? { kept: ['libpq5'], tools: Object.values(DRIVER_TOOLS).flat() }
      : { kept: [], tools: [] },
    files: new Map([...(await shippedFiles()), ...nestTree('install', installFolder(environment, request))]),
    gradeCommand: GRADE_COMMAND,
    controlCommand: `${PYTHON} -ESB ${GRADER_FOLDER}/services/control.py`,
    needsGit: callsGit(source),
    variables: (workspace) =>
      workspaceVariables({ ...settings, overrides: { env: settings.overrides.env } }, workspace),
  };
  const skip = baseline.left_out.map(({ test }) => test);
  // `grader/spec.py` reads these.
  return assembleImage(request, parts, {
    rules: describeRules({ task, solved: trees.solved }, settings.pytest.cwd),
    waivers: guessWaivers({ task, before: trees.withTests, solved: trees.solved }),
    launch: probeCommand(GRADING_PATHS, 'session').slice(1),
    ini: renderIni(settings),
    job: describeJob(settings, { limits, skip }, GRADING_PATHS, trees.solved),
  });
}

async function shippedFiles(): Promise<Tree> {
  const scripts = [...(await pythonFiles('environment/scripts'))];
  // The probe's other subpackages serve extraction alone.
  const probe = [...(await probeFiles())].filter(
    ([path]) => path.split('/').length === 3 || path.includes('/guard/'),
  );
  return new Map([
    ...nestTree('system', new Map(scripts.filter(([path]) => path === 'describe_interpreter.py'))),
    // The folders `system` and `grader`.
    ...(await pythonFiles('export')),
    ...nestTree('grader', new Map([...probe, ...nestTree('services', (await pythonControl()).files)])),
  ]);
}
