import { fingerprint } from '../../base/fingerprint.js';
import { packagePath } from '../../base/locations.js';
import { environmentOverrides } from '../../dataset/schema/environment.js';
import { memoryLimit } from '../../runtime/memory-limit.js';
import type { Runtime } from '../../runtime/runtime.js';
import { readTree } from '../../tree/disk.js';
import type { OpenRequest } from '../seam/language.js';
import type { Project } from '../seam/project.js';
import { WORKSPACE_FOLDER } from '../shared/runner/workspace.js';
import { prepareAgentSandbox } from './agent/sandbox.js';
import { readCodebase } from './codebase.js';
import { findInvalid } from './edit/invalid.js';
import { findInstalledCopies } from './environment/copies.js';
import { cureSuite } from './environment/cures.js';
import { describeEnvironment } from './environment/describe.js';
import { openEnvironment } from './environment/open.js';
import { typescriptGrader } from './grading/grader.js';
import { typescriptMutator } from './mutate/mutator.js';
import { observe } from './observe/observe.js';
import { isolatesFiles } from './runner/isolation.js';
import { typescriptRunner } from './runner/launcher.js';
import { afterBuild, workspaceFiles, workspaceVariables } from './sandbox/workspace.js';
import type { TypeScriptEnvironment } from './settings/schema.js';
import { studyFiles } from './study/notes.js';

/** The code that decides what a run gives: the programs of the sandbox, and what prepares their input. */
const RUN_CODE = [
  'dist/probe',
  ...['instrument', 'observe', 'runner', 'sandbox', 'syntax'].map(
    (name) => `dist/extractors/typescript/${name}`,
  ),
];

export async function openProject(
  runtime: Runtime,
  record: TypeScriptEnvironment,
  request: OpenRequest,
): Promise<Project> {
  const { installation, key } = await openEnvironment(runtime, record, request);
  const { environment } = installation;
  const { settings } = record;
  const code = await Promise.all(RUN_CODE.map((folder) => readTree(packagePath(folder))));
  const overrides = environmentOverrides(settings.overrides);
  const machine = [runtime.identity, key, memoryLimit(), code];
  const tests = typescriptRunner(installation);
  return {
    identity: fingerprint(machine, { ...settings, overrides }, workspaceVariables(settings, '/')),
    language: 'typescript',
    cure: (problem) => cureSuite(request.source, installation, problem),
    tests,
    isolatesTestFiles: isolatesFiles(settings.suite, request.source),
    grader: typescriptGrader(installation),
    mutator: typescriptMutator(tests),
    observe: (tree, watched) => observe(installation, tree, watched),
    readCodebase: async (tree, suite) => readCodebase(tree, suite),
    findInvalid: async (tree, changed) => findInvalid(tree, changed),
    study: async (files) => studyFiles(files),
    findInstalledCopies: (bodies) => findInstalledCopies(bodies, installation),
    environment: describeEnvironment(request.source, settings),
    exec: (workspace, command) =>
      environment.withSandbox({}, async (sandbox) => {
        await sandbox.write(workspaceFiles(installation, workspace));
        const path = `${sandbox.root}/${WORKSPACE_FOLDER}`;
        const argv = afterBuild(settings, path, command.argv);
        return sandbox.run({
          ...command,
          argv,
          cwd: WORKSPACE_FOLDER,
          env: workspaceVariables(settings, path),
        });
      }),
    withAgentSandbox: (hostAccess, work) =>
      environment.withSandbox({ hostAccess }, async (sandbox) =>
        work(await prepareAgentSandbox(sandbox, installation)),
      ),
  };
}
