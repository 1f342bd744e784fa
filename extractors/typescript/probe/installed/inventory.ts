import { existsSync, lstatSync, readlinkSync, rmSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { InstalledPackages } from '../../sandbox/installation.js';
import type { OwnPackage } from '../../settings/schema.js';
import { entriesOf, manifestOf, namesIn } from './folders.js';

/** The hidden entries that resolving needs. The others are an installer's notes, which may name its registry. */
const NEEDED = new Set(['.bin', '.pnpm', '.store', '.prisma']);

/** The repository's `node_modules` folders under `root`, from there. The outermost come first. */
export function findModuleFolders(root: string, folder = ''): string[] {
  const inside = entriesOf(join(root, folder)).filter((entry) => entry.isDirectory());
  const [own, others] = [true, false].map((wanted) =>
    inside.filter(({ name }) => (name === 'node_modules') === wanted),
  );
  return [
    ...(own ?? []).map(({ name }) => join(folder, name)),
    ...(others ?? []).flatMap(({ name }) => findModuleFolders(root, join(folder, name))),
  ];
}

/** Says which entries are other people's, and which stand for the repository's own packages. */
export function takeInventory(root: string, packages: readonly OwnPackage[]): InstalledPackages {
  const entries: string[] = [];
  const own: Record<string, string> = {};
  const versions: Record<string, string> = {};
  for (const modules of findModuleFolders(root)) {
    const at = (name: string): string => join(root, modules, name);
    const ours = new Map<string, string>();
    for (const name of namesIn(at('.'))) {
      // A released copy that some tool needs is hoisted under the same name.
      const folder = linkedFolder(root, at(name)) ?? packages.find((each) => each.name === name)?.folder;
      if (folder === undefined) versions[name] ??= manifestOf(at(name)).version ?? '';
      else
        for (const [path, target] of [[name, folder] as const, ...programsOf(root, folder)])
          ours.set(path, target);
    }
    const paths = entriesOf(at('.'))
      .filter(({ name }) => NEEDED.has(name) || !name.startsWith('.'))
      .flatMap(({ name }) => {
        const isShared = [...ours.keys()].some((path) => path.startsWith(`${name}/`));
        return isShared ? entriesOf(at(name)).map((inner) => `${name}/${inner.name}`) : [name];
      });
    entries.push(...paths.filter((path) => !ours.has(path)).map((path) => join(modules, path)));
    for (const [path, target] of ours) own[join(modules, path)] = target;
  }
  return { entries: entries.sort(), own, versions, node: process.versions.node };
}

/** Leaves nothing but other people's packages. */
export function removeAllButPackages(root: string, folder = root): void {
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) rmSync(path);
    else if (entry.name === 'node_modules') tidy(root, path);
    else if (findModuleFolders(path).length > 0) removeAllButPackages(root, path);
    else rmSync(path, { recursive: true });
  }
}

function tidy(root: string, modules: string): void {
  const notes = entriesOf(modules).filter(({ name }) => name.startsWith('.') && !NEEDED.has(name));
  const links = namesIn(modules).filter((name) => linkedFolder(root, join(modules, name)) !== undefined);
  for (const name of [...notes.map(({ name }) => name), '.pnpm/lock.yaml', ...links])
    rmSync(join(modules, name), { recursive: true, force: true });
}

/** The folder of the repository that a link leads to. */
function linkedFolder(root: string, path: string): string | undefined {
  if (!lstatSync(path).isSymbolicLink()) return undefined;
  const target = relative(root, resolve(dirname(path), readlinkSync(path))) || '.';
  return target.startsWith('..') || target.split('/').includes('node_modules') ? undefined : target;
}

/** An installer links no program whose file is missing, and it saw none of the repository's. */
function programsOf(root: string, folder: string): (readonly [string, string])[] {
  const { name = '', bin = {} } = existsSync(join(root, folder)) ? manifestOf(join(root, folder)) : {};
  const programs = typeof bin === 'string' ? { [name.replace(/^@.*\//, '')]: bin } : bin;
  return Object.entries(programs ?? {})
    .filter(([program, file]) => /^\w[\w.-]*$/.test(program) && typeof file === 'string')
    .map(([program, file]) => [`.bin/${program}`, join(folder, file)] as const)
    .filter(([, path]) => !path.startsWith('..'));
}
