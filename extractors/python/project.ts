import { fingerprint } from '../../base/fingerprint.js';
import { Memo } from '../../base/memo.js';
import { environmentOverrides } from '../../dataset/schema/environment.js';
import { memoryLimit } from '../../runtime/memory-limit.js';
import type { Environment, Runtime } from '../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree } from '../../tree/tree.js';
import type { OpenRequest } from '../seam/language.js';
import type { Project } from '../seam/project.js';
import { WORKSPACE_FOLDER } from '../shared/runner/workspace.js';
import { prepareAgentSandbox } from './agent/sandbox.js';
import { readCodebase } from './codebase.js';
import { cureSuite } from './environment/cures/suite.js';
import { openEnvironment } from './environment/open.js';
import { pythonGrader } from './grading/grader.js';
import { pythonMutator } from './mutate/mutator.js';
import { pytestRunner } from './pytest/runner.js';
import { probeFiles } from './sandbox/probe.js';
import { workspaceVariables } from './sandbox/workspace.js';
import { controlFiles, isEmpty } from './services/plan.js';
import { planAt, type Site, served, siteOf } from './services/served.js';
import type { PythonEnvironment } from './settings/schema.js';
import { describeEnvironment, standaloneEnvironment } from './settings/standalone.js';
import { findInstalledCopies } from './study/copies.js';
import { recordExamples } from './study/examples.js';
import { studyFiles } from './study/notes.js';
import { askPython } from './syntax/read-files.js';

export async function openProject(
  runtime: Runtime,
  record: PythonEnvironment,
  request: OpenRequest,
): Promise<Project> {
  const { environment, key } = await openEnvironment(runtime, record, request);
  const site = siteOf(runtime, environment, record, request.source);
  const control = !isEmpty(planAt(site, record)) && [site.git, site.programs, await controlFiles()];
  return projectIn(site, record, request.source, [
    runtime.identity,
    key,
    memoryLimit(),
    await probeFiles(),
    control,
  ]);
}

function projectIn(site: Site, record: PythonEnvironment, source: Tree, machine: unknown): Project {
  const plan = planAt(site, record);
  const environment = served(site, plan);
  const { settings, generated } = record;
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
    recordExamples: (tree, request) => recordExamples(environment, record, tree, request),
    findInstalledCopies: (bodies) => findInstalledCopies(bodies, environment),
    standalone: () => projectIn(site, standaloneEnvironment(record), source, machine),
    environment: describeEnvironment(record),
    exec: (workspace, command) =>
      served(site, { ...plan, git: plan.git && !workspace.has('.git/HEAD') }).withSandbox(
        {},
        async (sandbox) => {
          await sandbox.write(nestTree(WORKSPACE_FOLDER, applyEdits(generated, workspace)));
          const env = workspaceVariables(settings, `${sandbox.root}/${WORKSPACE_FOLDER}`);
          return sandbox.run({ ...command, cwd: WORKSPACE_FOLDER, env });
        },
      ),
    withAgentSandbox: (openings, work) =>
      site.environment.withSandbox({ openings }, async (sandbox) =>
        work(await prepareAgentSandbox(sandbox, site, record, openings)),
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
