import { posix } from 'node:path';
import { closure, unique } from '../../../base/collections.js';
import { ancestors } from '../../shared/edit/folders.js';
import type { Import } from '../syntax/imports.js';
import type { ModuleFolders } from './roles.js';
import type { Declaration, ImportBinding, Namespace, SymbolTable } from './symbols.js';

/** All that a dotted name passes through. */
export interface Resolution {
  symbols: Declaration[];
  bindings: ImportBinding[];
  /** Modules by their path without `.py` or `/__init__.py`. */
  modules: string[];
  /** The attributes that could not be followed; none when they belong to another project. */
  rest: string[];
}

type Target = Declaration | string | undefined;

/** Follows names as Python would: through imports, re-exports, packages and base classes. */
export class Resolver {
  readonly #modules: Set<string>;
  readonly #bases = new Map<Declaration, Declaration[]>();

  constructor(
    private readonly table: SymbolTable,
    private readonly importRoots: readonly string[],
    files: Iterable<string>,
    private readonly moduleFolders: ModuleFolders,
  ) {
    const modules = [...files].flatMap((file) => [moduleOf(file), ...ancestors(file)]);
    this.#modules = new Set([...modules, ...Object.values(moduleFolders)]);
  }

  /** A path that starts at a top-level name of a file. */
  fromModule(file: string, path: readonly string[]): Resolution {
    const resolved = unresolved();
    return this.#walk(this.#lookUp(file, path, resolved), path.slice(1), resolved);
  }

  fromImport(file: string, entry: Import, path: readonly string[]): Resolution {
    const resolved = unresolved();
    return this.#walk(this.#follow(file, entry, resolved), path, resolved);
  }

  /** A path that starts with a top-level package, as in a patch target. */
  fromText(file: string, [first = '', ...path]: readonly string[]): Resolution {
    return this.#walk(this.#findModule(file, 0, [first]), path, unresolved());
  }

  /** A path that starts at a member of one of the classes. */
  fromClasses(classes: readonly Declaration[], path: readonly string[]): Resolution {
    const member = findMember(classes, path[0] ?? '');
    const resolved = unresolved();
    if (!member) return { ...resolved, rest: [...path] };
    resolved.symbols.push(member);
    return this.#walk(member, path.slice(1), resolved);
  }

  /** A class and its bases in the project, nearest first. */
  lineage(symbol: Declaration): Declaration[] {
    return [...closure([symbol], (each) => this.#basesOf(each))];
  }

  #basesOf(symbol: Declaration): Declaration[] {
    let bases = this.#bases.get(symbol);
    if (!bases) {
      // A class may be named after its own base; the placeholder ends that loop.
      this.#bases.set(symbol, []);
      bases = symbol.statements
        .flatMap(({ references }) => references.filter(({ moment }) => moment === 'base'))
        .flatMap(({ path }) => this.fromModule(symbol.module.path, path).symbols.slice(-1));
      this.#bases.set(symbol, bases);
    }
    return bases;
  }

  #walk(start: Target, path: readonly string[], resolved: Resolution): Resolution {
    let target = start;
    for (const [index, name] of path.entries()) {
      if (target === undefined) break;
      if (typeof target === 'string') {
        target = this.#attributeOfModule(target, [name], resolved);
        continue;
      }
      target = findMember(this.lineage(target), name);
      if (target) resolved.symbols.push(target);
      else resolved.rest = path.slice(index);
    }
    return resolved;
  }

  #attributeOfModule(module: string, path: readonly string[], resolved: Resolution): Target {
    const file = this.#namespaceOf(module)?.module.path;
    const own = file === undefined ? undefined : this.#lookUp(file, path, resolved);
    const submodule = posix.join(module, path[0] ?? '');
    if (own !== undefined || !this.#modules.has(submodule)) return own;
    resolved.modules.push(submodule);
    return submodule;
  }

  #namespaceOf(module: string): Namespace | undefined {
    const { namespaces } = this.table;
    return namespaces.get(posix.join(module, '__init__.py')) ?? namespaces.get(`${module}.py`);
  }

  #lookUp(file: string, path: readonly string[], resolved: Resolution): Target {
    const namespace = this.table.namespaces.get(file);
    const [name = ''] = path;
    const symbol = namespace?.symbols.get(name);
    const bindings = namespace?.bindings.filter((binding) => !resolved.bindings.includes(binding)) ?? [];

    let imported: Target;
    for (const binding of bestMatches(bindings, path)) {
      resolved.bindings.push(binding);
      imported = this.#follow(file, binding.entry, resolved) ?? imported;
    }
    if (symbol) resolved.symbols.push(symbol);
    return symbol ?? imported ?? this.#lookThroughStars(file, bindings, name, resolved);
  }

  #lookThroughStars(file: string, bindings: ImportBinding[], name: string, resolved: Resolution): Target {
    for (const binding of bindings.filter(({ entry }) => entry.local === '*').reverse()) {
      const module = this.#findModule(file, binding.entry.level, binding.entry.module);
      if (module === undefined || name.startsWith('_')) continue;
      const attempt: Resolution = { ...unresolved(), bindings: [...resolved.bindings, binding] };
      const found = this.#attributeOfModule(module, [name], attempt);
      // A star rarely passes on a module, and never one that `__all__` leaves out.
      const listed = this.#namespaceOf(module)?.listed;
      if (found === undefined || (typeof found === 'string' && listed?.has(name) === false)) continue;
      resolved.bindings = attempt.bindings;
      resolved.symbols.push(...attempt.symbols);
      resolved.modules.push(module, ...attempt.modules);
      return found;
    }
    return undefined;
  }

  #follow(file: string, entry: Import, resolved: Resolution): Target {
    const module = this.#findModule(file, entry.level, entry.module);
    if (module === undefined) return undefined;
    resolved.modules.push(module);
    if (entry.name === '*') return undefined;
    if (entry.name) return this.#attributeOfModule(module, [entry.name], resolved);
    return entry.hasAlias ? module : this.#findModule(file, 0, entry.module.slice(0, 1));
  }

  #findModule(file: string, level: number, parts: readonly string[]): string | undefined {
    if (level > 0) {
      const module = posix.join(file, ...Array<string>(level).fill('..'), ...parts);
      return this.#modules.has(module) ? module : undefined;
    }
    for (let length = parts.length; length > 0; length--) {
      const name = parts.slice(0, length).join('.');
      if (!Object.hasOwn(this.moduleFolders, name)) continue;
      const module = posix.join(this.moduleFolders[name] ?? '', ...parts.slice(length));
      return this.#modules.has(module) ? module : undefined;
    }
    // pytest puts the folders above a test file on the path, up to the first that is no package.
    const beside = ancestors(file).filter((folder) => !this.table.namespaces.has(`${folder}/__init__.py`));
    return unique([...this.importRoots, ...beside, '.'])
      .map((root) => posix.join(root, ...parts))
      .find((module) => this.#modules.has(module));
  }
}

export function moduleOf(file: string): string {
  return file.replace(/(\/__init__)?\.py$/, '');
}

function unresolved(): Resolution {
  return { symbols: [], bindings: [], modules: [], rest: [] };
}

function findMember(classes: readonly Declaration[], name: string): Declaration | undefined {
  return classes.find(({ members }) => members.has(name))?.members.get(name);
}

/** `import a` and `import a.b` both bind `a`. A path uses those that it spells out, or else any of them. */
function bestMatches(bindings: readonly ImportBinding[], path: readonly string[]): ImportBinding[] {
  const named = bindings.filter(({ entry }) => entry.local === path[0]);
  const spelledOut = named.filter(
    ({ entry }) => entry.name || entry.hasAlias || entry.module.every((part, index) => part === path[index]),
  );
  return spelledOut.length > 0 ? spelledOut : named;
}
