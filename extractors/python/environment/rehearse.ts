import type { EnvironmentRecord, Overrides } from '../../../dataset/repository.js';
import { declaredGroups } from './dependencies/groups.js';
import { INSTALLERS, importedInstallers } from './dependencies/package-names.js';
import { parseRequirements } from './dependencies/requirements-file.js';
import { type Selection, selectDependencies } from './dependencies/select.js';
import { buildVariables, sourceToBuild } from './install/build-version.js';
import { installDependencies } from './install/dependencies.js';
import {
  collectGenerated,
  type Distribution,
  findMissing,
  type Inventory,
  lockedNames,
  ownDistribution,
  portableMetadata,
  takeInventory,
  writeLock,
} from './install/inventory.js';
import { succeeded, type Venv } from './install/venv.js';
import type { Warn } from './interpreter/choose.js';
import { isVersion, minorOf } from './interpreter/versions.js';
import { importedModules } from './project/imports.js';
import { guessImportRoots, ownModules, rootForTests, topName } from './project/layout.js';
import { declaredName, joinPath, type Project, packagingOf } from './project/project.js';
import { type Suite, withFixedSeed } from './pytest/suite.js';

export interface Rehearsal {
  project: Project;
  suite: Suite;
  /** For a project that has no name or version of its own. */
  name: string;
  version: string;
  overrides: Overrides;
  warn: Warn;
}

/** Installs the project as a developer would, and records what it takes to do without that install. */
export async function rehearse(venv: Venv, rehearsal: Rehearsal): Promise<EnvironmentRecord> {
  const { project, suite, overrides } = rehearsal;
  await venv.addSource(sourceToBuild(project, rehearsal.version));
  if (overrides.install) await venv.runUserCommands(project.folder, buildVariables(rehearsal.version));
  else await installProject(venv, rehearsal);

  // Read now: a test dependency may replace the project with a released version.
  const built = await takeInventory(venv);
  const own = ownDistribution(built, project);
  const testImports = importedModules(project.tree, suite.files);
  const ownRoots = built.roots.length > 0 ? built.roots : guessImportRoots(project, testImports);
  const modules = ownModules([...project.tree.keys()], [...ownRoots, ...suite.importRoots]);
  const imports = importedModules(project.tree, [...modules.values(), ...suite.files]);
  for (const path of modules.keys()) for (const names of [imports, testImports]) names.delete(topName(path));

  const selection = select(rehearsal, own, testImports, minorOf(venv.interpreter.version));
  selection.packages.push(...suite.plugins, ...importedInstallers(imports));
  const installed = await installAll(venv, rehearsal, selection, imports);
  const lock = writeLock(installed, {
    tree: project.tree,
    name: own?.name,
    modules,
    installers: overrides.install ? selection.packages : INSTALLERS,
  });
  const roots = [
    ...new Set([
      ...ownRoots,
      ...installed.roots,
      ...suite.importRoots,
      ...rootForTests(project, suite, testImports),
    ]),
  ];
  return {
    settings: {
      format: 1,
      python: venv.interpreter.version,
      project: {
        name: own?.name ?? declaredName(project) ?? rehearsal.name,
        version: own?.version ?? rehearsal.version,
        metadata: portableMetadata(own?.metadata ?? {}),
      },
      import_roots: roots,
      pytest: withFixedSeed(suite.settings, lockedNames(lock)),
      // An interpreter's path means nothing on another machine.
      overrides:
        overrides.python && !isVersion(overrides.python)
          ? { ...overrides, python: minorOf(venv.interpreter.version) }
          : overrides,
    },
    lock,
    generated: await collectGenerated(venv, project.tree, roots),
  };
}

async function installProject(venv: Venv, { project, version, warn }: Rehearsal): Promise<void> {
  const packaging = packagingOf(project);
  if (packaging === 'none') return;
  const target = `./${joinPath('source', project.folder)}`;
  const options = { env: buildVariables(version) };
  let result = await venv.install(['--no-deps', '--editable', target], options);
  if (!succeeded(result) && /(attribute|missing the) 'build_editable'/.test(result.output)) {
    result = await venv.install(['--no-deps', target], options);
  }
  if (packaging === 'declared') {
    venv.check(
      result,
      'Could not build the project',
      'Give the commands that install it with the "install" override, add system packages with "apt", or set "python".',
    );
  } else if (!succeeded(result)) {
    warn(
      `The project names no build system and does not build, so it is used as plain files: ${venv.explain(result)}`,
    );
  }
}

/** Older packages also use setuptools without declaring it, which only importing them shows. */
async function installAll(
  venv: Venv,
  { project, warn }: Rehearsal,
  selection: Selection,
  imports: ReadonlySet<string>,
): Promise<Inventory> {
  await installDependencies(venv, project, selection, warn);
  const inventory = await takeInventory(venv);
  const provided = new Set(inventory.distributions.flatMap(({ provides }) => provides.map(topName)));
  const missing = await findMissing(
    venv,
    [...imports].filter((name) => provided.has(name)),
  );
  const installers = importedInstallers(new Set(missing));
  if (installers.length === 0) return inventory;
  selection.packages.push(...installers);
  await installDependencies(venv, project, selection, () => {});
  return takeInventory(venv);
}

function select(
  { project, overrides }: Rehearsal,
  own: Distribution | undefined,
  testImports: ReadonlySet<string>,
  minor: string,
): Selection {
  const groups = overrides.install ? [] : declaredGroups(project, own?.metadata.METADATA, minor);
  groups.push({ source: 'runtime', name: '', entries: parseRequirements(project, overrides.packages ?? []) });
  const name = own?.name ?? declaredName(project) ?? '.';
  return selectDependencies(groups, { name, folder: project.folder, built: own !== undefined, testImports });
}
