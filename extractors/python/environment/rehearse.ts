import type { EnvironmentRecord, Overrides } from '../../../dataset/repository.js';
import { declaredGroups } from './dependencies/groups.js';
import { INSTALLERS, importedInstallers } from './dependencies/package-names.js';
import { parseRequirements } from './dependencies/requirements-file.js';
import { type Selection, selectDependencies } from './dependencies/select.js';
import { buildVariables } from './install/build-version.js';
import { installDependencies } from './install/dependencies.js';
import {
  collectGenerated,
  type Distribution,
  type Inventory,
  ownDistribution,
  portableMetadata,
  takeInventory,
  writeLock,
} from './install/inventory.js';
import { succeeded, type Venv } from './install/venv.js';
import type { Warn } from './interpreter/choose.js';
import { isVersion, minorOf } from './interpreter/versions.js';
import { importedModules } from './project/imports.js';
import { guessImportRoots, ownModules, topName } from './project/layout.js';
import { declaredName, joinPath, type Project, packagingOf } from './project/project.js';
import type { Suite } from './pytest/suite.js';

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
  await venv.addSource(project.tree);
  if (overrides.install) await venv.runUserCommands(project.folder, buildVariables(rehearsal.version));
  else await installProject(venv, rehearsal);

  // Read now: a test dependency may replace the project with a released version.
  const built = await takeInventory(venv);
  const own = ownDistribution(built, project);
  const testImports = importedModules(project.tree, suite.files);
  const ownRoots = built.roots.length > 0 ? built.roots : guessImportRoots(project, testImports);
  const modules = ownModules([...project.tree.keys()], [...ownRoots, ...suite.importRoots]);
  const installers = importedInstallers(importedModules(project.tree, [...modules.values(), ...suite.files]));
  for (const path of modules.keys()) testImports.delete(topName(path));

  const selection = select(rehearsal, own, testImports, minorOf(venv.interpreter.version));
  selection.packages.push(...suite.plugins, ...installers);
  await installDependencies(venv, project, selection, rehearsal.warn);

  const installed: Inventory = await takeInventory(venv);
  const roots = [...new Set([...ownRoots, ...installed.roots, ...suite.importRoots])];
  const scope = {
    tree: project.tree,
    name: own?.name,
    modules,
    installers: overrides.install ? selection.packages : INSTALLERS,
  };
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
      pytest: suite.settings,
      // An interpreter's path means nothing on another machine.
      overrides:
        overrides.python && !isVersion(overrides.python)
          ? { ...overrides, python: minorOf(venv.interpreter.version) }
          : overrides,
    },
    lock: writeLock(installed, scope),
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
