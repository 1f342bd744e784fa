import { posix } from 'node:path';
import { oncePer } from '../../../base/once-per.js';
import type { Tree } from '../../../tree/tree.js';
import { isCode, isDeclarationFile } from '../syntax/parse.js';
import { applyMap, type Package, type PathMap, readAliases, readPackages } from './configs.js';
import { isTestPath } from './roles.js';
import { readRunnerAliases } from './runner-aliases.js';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];
const EXTENSION = /(\.d)?\.([cm]?[jt]s|[jt]sx)$/;
const BUILD_FOLDER = /^(dist|lib|build|out|esm?|cjs|umd|types|module)/;
/** As in `dist/esm/`. */
const MAX_BUILD_DEPTH = 2;

/** A file that a package offers, and the specifier that imports it. */
export interface PackageEntry {
  file: string;
  specifier: string;
  package: Package;
  /** Its key in `exports`. */
  subpath: string;
}

/** Finds the file of the tree that an import means. Where that is the output of a build, it gives the source. */
export class Paths {
  readonly #packages: Package[];

  constructor(private readonly tree: Tree) {
    // The nearest to a file comes first.
    this.#packages = readPackages(tree).sort((a, b) => b.folder.length - a.folder.length);
  }

  resolve(importer: string, specifier: string): string | undefined {
    return this.#fromFolder(posix.dirname(importer))(specifier.replace(/\?.*/, ''));
  }

  readonly entries = oncePer((): PackageEntry[] =>
    this.#packages
      .filter(({ folder }) => !isTestPath(`${folder}/`))
      .flatMap((each) =>
        each.exports.flatMap(([subpath]) => {
          const file = subpath.includes('*') ? undefined : this.#inPackage(each, subpath);
          return file
            ? { file, subpath, package: each, specifier: (each.name ?? '.') + subpath.slice(1) }
            : [];
        }),
      ),
  );

  /** The files that are run as commands. */
  readonly programs = oncePer((): string[] =>
    this.#packages.flatMap(({ programs }) => programs.flatMap((path) => this.#first([path]) ?? [])),
  );

  readonly #fromFolder = oncePer((folder: string) =>
    oncePer((specifier: string): string | undefined => {
      if (/^\.\.?(\/|$)/.test(specifier)) {
        const path = posix.join(folder, specifier).replace(/\/$/, '');
        const named = this.#packages.find((each) => each.folder === path);
        return (named && this.#inPackage(named, '.')) ?? this.#first([path]);
      }
      const own = this.#packageOf(folder);
      // Bundlers' settings are code, which may compute its aliases. These are the usual ones.
      const usual = /^[@~]\//.test(specifier) ? ['src', '.'] : [];
      const aliased = this.#first([
        ...applyMap(own?.imports ?? [], specifier),
        ...applyMap(this.#aliasesIn(folder), specifier),
        ...usual.map((root) => posix.join(own?.folder ?? '.', root, specifier.slice(2))),
      ]);
      const named = this.#packages.findLast(({ name }) => name && `${specifier}/`.startsWith(`${name}/`));
      return aliased ?? (named && this.#inPackage(named, `.${specifier.slice(named.name?.length)}`));
    }),
  );

  readonly #aliasesIn: (folder: string) => PathMap = oncePer((folder: string) => [
    ...['tsconfig.json', 'jsconfig.json'].flatMap((name) => readAliases(this.tree, posix.join(folder, name))),
    ...readRunnerAliases(this.tree, folder),
    ...(folder === '.' ? [] : this.#aliasesIn(posix.dirname(folder))),
  ]);

  #packageOf(path: string): Package | undefined {
    return this.#packages.find(({ folder }) => folder === '.' || `${path}/`.startsWith(`${folder}/`));
  }

  #inPackage({ folder, exports }: Package, subpath: string): string | undefined {
    // A bundle need not be named after its source.
    const guesses = [posix.join(folder, subpath), posix.join(folder, 'src', subpath)];
    return this.#first(applyMap(exports, subpath)) ?? this.#first(guesses);
  }

  #first(paths: readonly string[]): string | undefined {
    for (const path of [...paths, ...paths.flatMap((each) => this.#sourcesOf(each))]) {
      const stem = path.replace(EXTENSION, '');
      const names = [
        path,
        ...[stem, posix.join(path, 'index')].flatMap((each) => EXTENSIONS.map((end) => each + end)),
      ];
      const found = names.find((name) => this.tree.has(name) && isCode(name) && !isDeclarationFile(name));
      if (found) return found;
    }
    return undefined;
  }

  /** Where a built file may have come from. */
  #sourcesOf(path: string): string[] {
    const folder = this.#packageOf(path)?.folder ?? '.';
    const parts = (folder === '.' ? path : path.slice(folder.length + 1)).split('/');
    if (!BUILD_FOLDER.test(parts[0] ?? '')) return [];
    const tails = parts.slice(0, MAX_BUILD_DEPTH).map((_, depth) => parts.slice(depth + 1).join('/'));
    return ['src', 'source', 'lib'].flatMap((root) => tails.map((tail) => posix.join(folder, root, tail)));
  }
}

/** As an import writes it. */
export function withoutExtension(path: string): string {
  return path.replace(EXTENSION, '');
}
