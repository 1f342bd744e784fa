import type { Environment } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree, textFile } from '../../../tree/tree.js';
import type { Problem, TestRunner } from '../../seam/test-run.js';
import type { TestLauncher } from '../../shared/runner/launcher.js';
import { testRunner } from '../../shared/runner/runner.js';
import { WORKSPACE_FOLDER } from '../../shared/runner/workspace.js';
import { PROBE_FOLDER, probeCommand, probeFiles } from '../sandbox/probe.js';
import { workspaceVariables } from '../sandbox/workspace.js';
import type { PythonEnvironment } from '../settings/schema.js';
import { describeJob, renderIni } from './job.js';
import { countUnloaded } from './unloaded.js';

/** Where a sandbox that shares nothing finds bytecode, and leaves it. */
export const OWN_BYTECODE = 'bytecode';

const MISSING_NAME = /(?:cannot import name|has no attribute|No module named|^name) '(?:[^']*\.)?([^'.]+)'/;
const RAISED = /^(?:E\s+|INTERNALERROR> )?([\w.]+(?:Error|Exception)|ERROR): (.*)/;
const LIBRARY_FOLDER = /(?<![\w>.])\/[^\s"'()]*\/lib\/python3\.\d+\//g;

export function pytestRunner(environment: Environment, record: PythonEnvironment): TestRunner {
  return testRunner(environment, pytestLauncher(record));
}

/** `bytecode` asks for sandboxes that share nothing, and is all the bytecode that they start with. */
export function pytestLauncher({ settings, generated }: PythonEnvironment, bytecode?: Tree): TestLauncher {
  return {
    settings,
    isUntrusted: bytecode !== undefined,
    files: async (tree) =>
      applyEdits(
        nestTree(WORKSPACE_FOLDER, applyEdits(generated, tree)),
        nestTree(OWN_BYTECODE, bytecode ?? new Map()),
        await probeFiles(),
      ),
    command(request, paths, tree) {
      const bytecode_cache = `${paths.root}/${bytecode ? OWN_BYTECODE : 'cache'}`;
      const job = { ...describeJob(settings, request, paths, tree), bytecode_cache };
      return {
        files: new Map([
          [`${PROBE_FOLDER}/pytest.ini`, textFile(renderIni(settings))],
          [`${PROBE_FOLDER}/job.json`, textFile(JSON.stringify(job))],
        ]),
        argv: probeCommand(paths, 'session'),
        cwd: settings.pytest.cwd,
        env: workspaceVariables(settings, paths.workspace, request.variation),
      };
    },
    secondsOfHang,
    scrub: (text) => text.replace(LIBRARY_FOLDER, '<python>/'),
    missingName: (message) => MISSING_NAME.exec(message)?.[1],
    findError,
    countUnloaded: (scope, tree) => countUnloaded(scope, tree, settings.pytest.ini),
  };
}

/** The stacks that Python's watchdog writes have the limit in their heading. */
export function secondsOfHang(stacks: string): number {
  const [, hours = 0, minutes = 0, seconds = 0] = /^Timeout \((\d+):(\d+):([\d.]+)\)!/.exec(stacks) ?? [];
  return 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
}

/** When pytest cannot start, as with a broken `conftest.py`, its output is all there is to quote. */
function findError(output: string): Problem | undefined {
  const lines = output.trim().split('\n');
  const [, type, message = ''] = RAISED.exec(lines.findLast((line) => RAISED.test(line)) ?? '') ?? [];
  return type ? { type, message } : undefined;
}
