import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import { fingerprint } from '../../../base/fingerprint.js';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import { applyEdits, nestTree, type Tree, textFile } from '../../../tree/tree.js';
import type { Problem, RunRequest, TestRunner } from '../../seam/test-run.js';
import type { RunPaths, TestLauncher } from '../../shared/runner/launcher.js';
import { testRunner } from '../../shared/runner/runner.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { type Instrumentation, instrument } from '../instrument/instrument.js';
import { runsAsCode, SourceFile } from '../instrument/source-file.js';
import { findTestCalls, testFunctionOf } from '../instrument/test-calls.js';
import { JOB_FILE, RUNNER_VARIABLES } from '../probe/protocol/job.js';
import { OBSERVATIONS_FILE } from '../probe/protocol/observations.js';
import type { Installation } from '../sandbox/installation.js';
import { withPrograms, workspaceFiles, workspaceVariables } from '../sandbox/workspace.js';
import type { TypeScriptSettings } from '../settings/schema.js';
import { buildKeys } from './build-keys.js';
import { describeJob } from './job.js';
import { PROBE_FOLDER, probeFiles } from './programs.js';

const MISSING_NAMES = [
  /([\w$#]+)\)? is not (?:a function|a constructor|defined)/,
  /(?:does not provide an export named|Named export|No) ['"]([\w$]+)['"]/,
  /(?:Cannot find (?:module|package)|Failed to (?:load url|resolve import)) ['"]?(?:[^'"\s]*\/)?([^'"\s/.]+)/,
];
/** What would outlast its file in a worker of Vitest. */
const MOCKS = /\b(vi|vitest)\.(?!fn\b)/;
const THROWN = /^\W*(\w*Error)(?: \[\w+\])?: (.*)/m;

export interface LauncherOptions {
  isUntrusted?: boolean;
  /** The observer of `probe/observe/` is loaded, for the code that `extra` adds. */
  isObserved?: boolean;
  extra?: Instrumentation['extra'];
}

export function typescriptRunner(installation: Installation): TestRunner {
  return testRunner(installation.environment, testLauncher(installation));
}

export function testLauncher(
  installation: Omit<Installation, 'environment'>,
  { isUntrusted = false, isObserved = false, extra }: LauncherOptions = {},
): TestLauncher {
  const { settings } = installation.record;
  return {
    settings,
    isUntrusted,
    isLoadBound: true,
    files: async (tree) =>
      applyEdits(workspaceFiles(installation, tree), await probeFiles(settings.suite.runner)),
    command(request, paths, tree) {
      const { trace, watch } = request;
      const untrusted = new Set(request.guard?.changed);
      const instrumented = instrument(tree, { trace, watch, canary: canariesOf(request), untrusted, extra });
      const job = describeJob(settings, request, paths, tree, instrumented);
      if (isObserved) {
        job.observations = `${paths.output}/${OBSERVATIONS_FILE}`;
        job.sharesWorker = !unique((request.only ?? []).map(fileOfTest)).some((path) =>
          MOCKS.test(`${tree.get(path)?.bytes}`),
        );
      }
      if (!job.guard && settings.suite.runner === 'vitest')
        job.moduleCache = `${job.cache}/vitest/${fingerprint([...tree.keys()].sort())}`;
      if (!job.guard && job.build.length > 0)
        job.buildKeys = buildKeys(settings, applyEdits(tree, instrumented.files), instrumented.testFiles);
      if (job.guard) job.guard.protected = [...job.guard.protected, ...installation.packages.entries];
      const folder = posix.basename(paths.workspace);
      // A workspace that has moved still has what an earlier run added to its code.
      const restored =
        folder === WORKSPACE_FOLDER ? [] : [...tree].filter(([path, file]) => runsAsCode(path, file));
      const code = nestTree(folder, new Map([...restored, ...instrumented.files]));
      return {
        files: new Map([...code, [JOB_FILE, textFile(JSON.stringify(job))]]),
        argv: superviseCommand(settings, paths),
        cwd: settings.suite.cwd,
        env: { ...RUNNER_VARIABLES, ...workspaceVariables(settings, paths.workspace) },
      };
    },
    secondsOfHang: (report) => Number(/after ([\d.]+) seconds/.exec(report)?.[1] ?? 0),
    missingName: (message) => MISSING_NAMES.map((pattern) => pattern.exec(message)?.[1]).find(Boolean),
    findError,
    countUnloaded,
  };
}

export function superviseCommand(settings: TypeScriptSettings, { root, workspace }: RunPaths): string[] {
  return withPrograms(settings, workspace, [
    'node',
    `${root}/${PROBE_FOLDER}/supervise.cjs`,
    `${root}/${JOB_FILE}`,
  ]);
}

/** Most runners give each file a realm of its own, so each needs its own canaries. */
export function canariesOf({
  canary,
  only = [],
}: Pick<RunRequest, 'canary' | 'only'>): Instrumentation['canary'] {
  return canary && { name: canary.name, files: new Set([canary.beside, ...only.map(fileOfTest)]) };
}

/** When the runner cannot start, as with a broken configuration, its output is all there is to quote. */
function findError(output: string): Problem | undefined {
  const [, type, message = ''] = THROWN.exec(output) ?? [];
  return type ? { type, message } : undefined;
}

function countUnloaded(path: string, tree: Tree): number {
  const original = tree.get(path);
  const file = original && SourceFile.open(path, original);
  // A syntax error may be the very cause.
  if (!file) return original?.bytes.toString().match(/^\s*(it|test)\b/gm)?.length ?? 0;
  return new Set(
    findTestCalls(path, file.text, file.program)
      .filter(testFunctionOf)
      .map(({ id }) => id),
  ).size;
}
