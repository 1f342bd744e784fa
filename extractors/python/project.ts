import { fingerprint } from '../../base/fingerprint.js';
import { Memo } from '../../base/memo.js';
import { environmentOverrides } from '../../dataset/schema/environment.js';
import { memoryLimit } from '../../runtime/memory-limit.js';
import type { Environment, Runtime } from '../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree } from '../../tree/tree.js';
import type { OpenRequest } from '../seam/language.js';
import type { Project } from '../seam/project.js';
import { WORKSPACE_FOLDER } from '../shared/runner/workspace.js';
import { isEmptyPlan } from '../shared/services/plan.js';
import { ServiceRunner } from '../shared/services/runner.js';
import { prepareAgentSandbox } from './agent/sandbox.js';
import { readCodebase } from './codebase.js';
import { cureSuite } from './environment/cures/suite.js';
import { openEnvironment } from './environment/open.js';
import { forkingEnvironment } from './fork/environment.js';
import { planPreload } from './fork/preload.js';
import { pythonGrader } from './grading/grader.js';
import { pythonMutator } from './mutate/mutator.js';
import { pytestRunner } from './pytest/runner.js';
import { probeFiles, pythonFiles } from './sandbox/probe.js';
import { workspaceVariables } from './sandbox/workspace.js';
import { callsGit } from './services/calls-git.js';
import { planOf, pythonControl } from './services/control.js';
import type { PythonEnvironment } from './settings/schema.js';
import { describeEnvironment, standaloneEnvironment } from './settings/standalone.js';
import { findInstalledCopies } from './study/copies.js';
import { studyFiles } from './study/notes.js';
import { observe } from './study/observe.js';
import { askPython } from './syntax/read-files.js';

export async function openProject(
  runtime: Runtime,
  record: PythonEnvironment,
  request: OpenRequest,
): Promise<Project> {
  const { environment, key } = await openEnvironment(runtime, record, request);
  const { source } = request;
  const { services = [] } = record.settings;
  const runner = new ServiceRunner(runtime, environment, services, await pythonControl());
  const git = callsGit(source);
  const needsControl = !isEmptyPlan({ ...planOf(record.settings), git });
  const control = needsControl && [git, runner.programs, runner.control.files];
  const probe = await probeFiles();
  const program = canFork(runtime, record) && (await pythonFiles('fork/server'));
  const forking = program
    ? forkingEnvironment(environment, { ...planPreload(source, record, probe), program })
    : environment;
  const machine = [runtime.identity, key, memoryLimit(), probe, control, program];
  return projectOf(record, { runner, forking, git, source, machine });
}

/** Only an isolated sandbox can be cleared of all processes. Servers and set-up wrap each command in their own. */
function canFork(runtime: Runtime, { settings }: PythonEnvironment): boolean {
  return process.env.FEATCARVE_FORK !== '0' && !runtime.notIsolated && isEmptyPlan(planOf(settings));
}

/** What a project shares with its standalone form. */
interface Installation {
  runner: ServiceRunner;
  /** The environment for test runs. */
  forking: Environment;
  /** Whether the code expects to be in a git repository. */
  git: boolean;
  source: Tree;
  /** All that results depend on, besides the record. */
  machine: unknown;
}

function projectOf(record: PythonEnvironment, installation: Installation): Project {
  const { runner, forking, git, source, machine } = installation;
  const { settings, generated } = record;
  const plan = { ...planOf(settings), git, untracked: git ? [...generated.keys()] : [] };
  const environment = runner.environment(plan, forking);
  const overrides = environmentOverrides(settings.overrides);
  const variables = workspaceVariables(settings, '/');
  const identity = fingerprint(machine, { ...record, settings: { ...settings, overrides } }, variables);
  return {
    identity,
    language: 'python',
    cure: (problem) => cureSuite(source, record, problem),
    tests: pytestRunner(environment, record),
    grader: pythonGrader(environment, record, new Memo(identity)),
    mutator: pythonMutator(environment, record),
    readCodebase: (tree, suite) =>
      readCodebase(tree, environment, {
        ...suite,
        importRoots: settings.import_roots,
        moduleFolders: settings.module_folders,
      }),
    findInvalid: (tree, changed) => findInvalid(tree, changed, environment),
    study: (files) => studyFiles(files, environment),
    observe: (tree, request) => observe(environment, record, tree, request),
    findInstalledCopies: (bodies) => findInstalledCopies(bodies, environment),
    standalone: () => projectOf(standaloneEnvironment(record), installation),
    environment: describeEnvironment(record),
    exec: (workspace, command) =>
      runner
        .environment({ ...plan, git: git && !workspace.has('.git/HEAD') })
        .withSandbox({}, async (sandbox) => {
          await sandbox.write(nestTree(WORKSPACE_FOLDER, applyEdits(generated, workspace)));
          const env = workspaceVariables(settings, `${sandbox.root}/${WORKSPACE_FOLDER}`);
          return sandbox.run({ ...command, cwd: WORKSPACE_FOLDER, env });
        }),
    withAgentSandbox: (hostAccess, work) =>
      runner.bare.withSandbox({ hostAccess }, async (sandbox) =>
        work(await prepareAgentSandbox(sandbox, runner, settings, hostAccess)),
      ),
  };
}

/** Python compiles each file by itself, so only a changed one can have become invalid. */
async function findInvalid(
  tree: Tree,
  changed: readonly string[],
  environment: Environment,
): Promise<Map<string, string>> {
  const files = [...tree].filter(([path]) => path.endsWith('.py') && changed.includes(path));
  const readings = await askPython(new Map(files), environment);
  return new Map(
    [...readings].flatMap(([file, reading]) =>
      reading.event === 'rejected' ? [[file, reading.reason]] : [],
    ),
  );
}
