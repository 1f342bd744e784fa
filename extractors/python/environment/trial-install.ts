import { unique } from '../../../base/collections.js';
import { applyEdits } from '../../../tree/tree.js';
import type { LockRequest } from '../../seam/language.js';
import type { ProjectCi } from '../../shared/ci/project-ci.js';
import type { PythonEnvironment, PythonSettings } from '../settings/schema.js';
import { readProjectLock } from './dependencies/lock-files.js';
import { INSTALLERS, importedInstallers } from './dependencies/package-names.js';
import { normalizeName } from './dependencies/requirement.js';
import { mergeSelections } from './dependencies/select.js';
import { buildVariables, sourceToBuild } from './install/build-version.js';
import { installDependencies } from './install/dependencies.js';
import {
  collectGenerated,
  type Distribution,
  findMissing,
  type Inventory,
  lockedNames,
  portableMetadata,
  takeInventory,
  writeLock,
} from './install/inventory.js';
import type { Virtualenv } from './install/venv.js';
import { isVersion, minorOf } from './interpreter/versions.js';
import { importedModules, neededImports, neededNames } from './project/imports.js';
import { IMPORT_SHIMS, importShims, ownModules, topName } from './project/layout.js';
import { declaredName, type PythonProject } from './project/project.js';
import { type BuiltProject, ProjectBuilder } from './project-builder.js';
import { type PytestSuite, rootForTests, withFixedSeed } from './pytest/suite.js';
import { memberNamed } from './siblings.js';

export interface TrialRequest extends LockRequest<PythonSettings> {
  project: PythonProject;
  /** Every project of the repository. */
  members: readonly PythonProject[];
  suite: PytestSuite;
  ci: ProjectCi;
  /** For a project that has no version of its own. */
  version: string;
}

/** Installs the project as a developer would, and records what a workspace needs to run without it installed. */
export async function trialInstall(venv: Virtualenv, request: TrialRequest): Promise<PythonEnvironment> {
  const { project, suite, overrides } = request;
  await venv.addSource(sourceToBuild(project, request.version));
  if (overrides.install) await venv.runUserCommands(project.folder, buildVariables(request.version));

  const builder = new ProjectBuilder(venv, request);
  await builder.add({ project, extras: [] });
  const installed = await installAll(venv, request, builder);
  const [main, ...siblings] = builder.projects as [BuiltProject, ...BuiltProject[]];
  const testImports = importedModules(project.tree, suite.files);
  const moduleFolders = builder.moduleFolders;
  const roots = unique([
    ...builder.roots,
    ...installed.roots,
    ...suite.importRoots,
    ...rootForTests(project, suite, testImports),
  ]);
  const lock = writeLock(installed, {
    tree: project.tree,
    names: builder.projects.flatMap((built) => built.distribution?.name ?? declaredName(built.project) ?? []),
    modules: ownModules([...project.tree.keys()], [...builder.roots, ...suite.importRoots]),
    installers: overrides.install ? main.selection.packages : INSTALLERS,
    without: overrides.without ?? [],
  });
  const isRenamed = Object.keys(moduleFolders).length > 0;
  return {
    settings: {
      format: 1,
      python: venv.interpreter.version,
      project: main.distribution
        ? portable(main.distribution)
        : { name: declaredName(project) ?? request.name, version: request.version, metadata: {} },
      ...(siblings.length > 0 && {
        siblings: siblings.flatMap(({ distribution }) => (distribution ? portable(distribution) : [])),
      }),
      import_roots: isRenamed ? [...roots, IMPORT_SHIMS] : roots,
      ...(isRenamed && { module_folders: moduleFolders }),
      pytest: withFixedSeed(suite.settings, lockedNames(lock)),
      // An interpreter's path means nothing on another machine.
      overrides:
        overrides.python && !isVersion(overrides.python)
          ? { ...overrides, python: minorOf(venv.interpreter.version) }
          : overrides,
    },
    lock,
    generated: applyEdits(
      await collectGenerated(venv, project.tree, [...roots, ...Object.values(moduleFolders)]),
      importShims(moduleFolders),
    ),
  };
}

/** An install can show that more is needed, and is then repeated. */
async function installAll(
  venv: Virtualenv,
  request: TrialRequest,
  builder: ProjectBuilder,
): Promise<Inventory> {
  const { project, members, suite } = request;
  const roots = [...builder.roots, ...suite.importRoots, project.folder];
  const modules = ownModules([...project.tree.keys()], [...builder.roots, ...suite.importRoots]);
  const imports = importedModules(project.tree, [...modules.values(), ...suite.files]);
  for (const path of modules.keys()) imports.delete(topName(path));

  const selection = mergeSelections(builder.projects.map((built) => built.selection));
  selection.packages.push(...suite.plugins(selection.packages), ...importedInstallers(imports));
  const needed = neededImports(project.tree, suite.files, roots);
  const wanted = { ...request, selection, lock: readProjectLock(project), neededImports: needed };
  const plan = await installDependencies(venv, wanted);
  const inventory = await takeInventory(venv);

  // A dependency brought a released copy of something that the repository has.
  const known = builder.projects.length;
  for (const { name, origin } of inventory.distributions) {
    const member = origin ? undefined : memberNamed(members, normalizeName(name));
    if (member) await builder.add({ project: member, extras: [] });
  }
  if (builder.projects.length > known) return installAll(venv, request, builder);

  // Older packages use setuptools without declaring it, which only importing them shows.
  const provided = new Set(inventory.distributions.flatMap(({ provides }) => provides.map(topName)));
  const names = [...imports, ...neededNames(project.tree, suite.files, roots)];
  const installed = names.filter((name) => provided.has(name.replace(/\..*/, '')));
  const installers = importedInstallers(new Set(await findMissing(venv, installed)));
  if (installers.length === 0) return inventory;
  const wider = { ...plan, requirements: [...plan.requirements, ...installers] };
  await installDependencies(venv, { ...wanted, warn: () => {} }, wider);
  return takeInventory(venv);
}

function portable({ name, version, metadata }: Distribution): PythonSettings['project'] {
  return { name, version, metadata: portableMetadata(metadata) };
}
