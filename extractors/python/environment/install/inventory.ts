import { z } from 'zod';
import { FeatcarveError, MachineError } from '../../../../base/errors.js';
import type { Tree } from '../../../../tree/tree.js';
import { readText } from '../../../shared/config/files.js';
import { redact } from '../../../shared/environment/secrets.js';
import type { PythonEnvironment } from '../../settings/schema.js';
import { INSTALLERS } from '../dependencies/package-names.js';
import { normalizeName, requirementName } from '../dependencies/requirement.js';
import type { Virtualenv } from './venv.js';

const distributionSchema = z.object({
  name: z.string(),
  version: z.string(),
  requires: z.array(z.string()),
  /** Where it was installed from, if not from an index. A path starts at the workspace's root. */
  origin: z.object({ kind: z.enum(['folder', 'archive', 'url']), location: z.string() }).nullable(),
  /** Its outermost `__init__.py` files and its top-level modules. */
  provides: z.array(z.string()),
  /** Only for those that come from a folder of the repository. */
  metadata: z.record(z.string(), z.string()),
});

const inventorySchema = z.object({
  distributions: z.array(distributionSchema),
  /** The folders of the repository in which the environment's Python finds modules. */
  roots: z.array(z.string()),
  /** Its packages whose folder has another name, with that folder. */
  moduleFolders: z.record(z.string().regex(/^\w+$/), z.string()),
});

export type Distribution = z.infer<typeof distributionSchema>;
export type Inventory = z.infer<typeof inventorySchema>;

export function takeInventory(venv: Virtualenv): Promise<Inventory> {
  return venv.script('take_inventory.py', null, inventorySchema);
}

/** Imports these modules and pytest's plugins, and lists the modules that they need and that are not installed. */
export function findMissing(venv: Virtualenv, modules: readonly string[]): Promise<string[]> {
  // A package that crashes on import is for the tests to report.
  return venv.script('find_missing.py', modules, z.array(z.string())).catch((error: unknown) => {
    if (error instanceof FeatcarveError && !(error instanceof MachineError)) return [];
    throw error;
  });
}

/** Puts the built files of a project that is not installed as editable beside its source. Gives its import roots. */
export function adoptBuilt(venv: Virtualenv, folder: string): Promise<string[]> {
  return venv.script('adopt_built.py', folder, z.array(z.string()));
}

export async function collectGenerated(
  venv: Virtualenv,
  tree: Tree,
  roots: readonly string[],
): Promise<Tree> {
  await venv.script('collect_generated.py', { tracked: [...tree.keys()], roots }, z.null());
  return venv.sandbox.read('generated');
}

interface LockScope {
  tree: Tree;
  /** The names of the repository's projects that the tests need. */
  names: readonly string[];
  /** The project's files, by their paths from an import root. */
  modules: ReadonlyMap<string, string>;
  /** Those of pip, setuptools and wheel that are needed even if no dependency requires them. */
  installers: readonly string[];
  without: readonly string[];
}

/** Pins everything that is installed, except the project and any other copy of it. */
export function writeLock({ distributions }: Inventory, scope: LockScope): string {
  const isOwnModule = (path: string): boolean => {
    const spellings = [path, path.replace(/\/__init__\.py$/, '.py'), path.replace(/\.py$/, '/__init__.py')];
    const file = spellings.map((spelling) => scope.modules.get(spelling)).find(Boolean);
    return file !== undefined && !/extend_path|declare_namespace/.test(readText(scope.tree, file) ?? '');
  };
  const required = distributions.flatMap(({ requires }) =>
    requires.filter((text) => !/\bextra\s*==/.test(text)),
  );
  const needed = [...scope.installers, ...required].map(requirementName);
  const leftOut = [...scope.names, ...scope.without].map(normalizeName);
  const lines = distributions
    .map((distribution) => ({ ...distribution, name: normalizeName(distribution.name) }))
    .filter(({ name, origin }) => origin?.kind !== 'folder' && !leftOut.includes(name))
    .filter(({ provides }) => !provides.some(isOwnModule))
    .filter(({ name }) => !INSTALLERS.includes(name) || needed.includes(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, version, origin }) => {
      if (origin?.kind === 'archive') return `./${origin.location}  # ${name}==${version}\n`;
      return origin ? `${name} @ ${redact(origin.location)}\n` : `${name}==${version}\n`;
    });
  return [...new Set(lines)].join('');
}

export function lockedNames(lock: string): string[] {
  return lock
    .split('\n')
    .map((line) => requirementName(line.replace(/^\.\/.*# /, '')))
    .filter(Boolean);
}

/** The input of `finish_environment.py`. */
export function finishRequest({ settings, lock }: PythonEnvironment): object {
  return { projects: [settings.project, ...(settings.siblings ?? [])], locked: lockedNames(lock) };
}

/** Paths of the build machine and credentials can reach metadata through a requirement's URL. */
export function portableMetadata(metadata: Readonly<Record<string, string>>): Record<string, string> {
  const portable = (text: string): string =>
    text.replace(/^Requires-Dist:.*/gm, (line) => redact(line.replace(/\s*@\s*(file:|\/)\S+/, '')));
  return Object.fromEntries(Object.entries(metadata).map(([name, text]) => [name, portable(text)]));
}
