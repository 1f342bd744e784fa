import { unique } from '../../../base/collections.js';
import { applyEdits } from '../../../tree/tree.js';
import type { PythonEnvironment, PythonOverrides, PythonSettings } from '../settings/schema.js';
import type { Instructions } from './ci/instructions.js';
import { readProjectLock } from './dependencies/lock-files.js';
import { INSTALLERS, importedInstallers } from './dependencies/package-names.js';
import { normalizeName } from './dependencies/requirement.js';
import { mergeSelections } from './dependencies/select.js';
import { buildVariables, sourceToBuild } from './install/build-version.js';
import type { InstallPlan } from './install/concessions.js';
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
import type { Venv } from './install/venv.js';
import type { Warn } from './interpreter/choose.js';
import { isVersion, minorOf } from './interpreter/versions.js';
import { type Part, PartFinder } from './parts.js';
import { IMPORT_SHIMS, importShims } from './project/import-shims.js';
import { importedModules } from './project/imports.js';
import { ownModules, rootForTests, topName } from './project/layout.js';
import { neededImports, neededNames } from './project/needed-imports.js';
import { declaredName, type PythonProject } from './project/project.js';
import { type Suite, withFixedSeed } from './pytest/suite.js';
import { memberNamed } from './siblings.js';

export interface Rehearsal {
  project: PythonProject;
  /** Every project of the repository. */
  members: readonly PythonProject[];
  suite: Suite;
  instructions: Instructions;
  /** For a project that has no name or version of its own. */
  name: string;
  version: string;
  day: string | undefined;
  overrides: PythonOverrides;
  warn: Warn;
}

/** Installs the project as a developer would, and records what it takes to do without that install. */
export async function trialInstall(venv: Venv, rehearsal: Rehearsal): Promise<PythonEnvironment> {
  const { project, suite, overrides } = rehearsal;
  await venv.addSource(sourceToBuild(project, rehearsal.version));
  if (overrides.install) await venv.runUserCommands(project.folder, buildVariables(rehearsal.version));

  const finder = new PartFinder(venv, rehearsal);
  await finder.add({ project, extras: [] });
  const installed = await installAll(venv, rehearsal, finder);
  const [main, ...siblings] = finder.parts as [Part, ...Part[]];
  const testImports = importedModules(project.tree, suite.files);
  const moduleFolders = finder.moduleFolders;
  const roots = unique([
    ...finder.roots,
    ...installed.roots,
    ...suite.importRoots,
    ...rootForTests(project, suite, testImports),
  ]);
  const lock = writeLock(installed, {
    tree: project.tree,
    names: finder.parts.flatMap((part) => part.distribution?.name ?? declaredName(part.project) ?? []),
    modules: ownModules([...project.tree.keys()], [...finder.roots, ...suite.importRoots]),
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
        : { name: declaredName(project) ?? rehearsal.name, version: rehearsal.version, metadata: {} },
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
async function installAll(venv: Venv, rehearsal: Rehearsal, finder: PartFinder): Promise<Inventory> {
  const { project, members, suite, day, overrides, warn } = rehearsal;
  const roots = [...finder.roots, ...suite.importRoots, project.folder];
  const modules = ownModules([...project.tree.keys()], [...finder.roots, ...suite.importRoots]);
  const imports = importedModules(project.tree, [...modules.values(), ...suite.files]);
  for (const path of modules.keys()) imports.delete(topName(path));

  const selection = mergeSelections(finder.parts.map((part) => part.selection));
  selection.packages.push(...suite.plugins(selection.packages), ...importedInstallers(imports));
  const needed = neededImports(project.tree, suite.files, roots);
  const wanted = { selection, lock: readProjectLock(project), day, neededImports: needed, overrides, warn };
  const plan = await installDependencies(venv, wanted);
  const inventory = await takeInventory(venv);

  // A dependency brought a released copy of something that the repository has.
  const known = finder.parts.length;
  for (const { name, origin } of inventory.distributions) {
    const member = origin ? undefined : memberNamed(members, normalizeName(name));
    if (member) await finder.add({ project: member, extras: [] });
  }
  if (finder.parts.length > known) return installAll(venv, rehearsal, finder);

  const wider = await withInstallers(venv, plan, inventory, [
    ...imports,
    ...neededNames(project.tree, suite.files, roots),
  ]);
  if (!wider) return inventory;
  await installDependencies(venv, { ...wanted, warn: () => {} }, wider);
  return takeInventory(venv);
}

/** Older packages use setuptools without declaring it, which only importing them shows. */
async function withInstallers(
  venv: Venv,
  plan: InstallPlan,
  { distributions }: Inventory,
  imports: readonly string[],
): Promise<InstallPlan | undefined> {
  const provided = new Set(distributions.flatMap(({ provides }) => provides.map(topName)));
  const missing = await findMissing(
    venv,
    imports.filter((name) => provided.has(name.replace(/\..*/, ''))),
  );
  const installers = importedInstallers(new Set(missing));
  return installers.length > 0 ? { ...plan, requirements: [...plan.requirements, ...installers] } : undefined;
}

function portable({ name, version, metadata }: Distribution): PythonSettings['project'] {
  return { name, version, metadata: portableMetadata(metadata) };
}
