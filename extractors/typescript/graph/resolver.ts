import { closure } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import { isClass, pathOf, unwrap } from '../syntax/tree.js';
import type { Paths } from './paths.js';
import {
  type Binding,
  type Declaration,
  isBinding,
  type Namespace,
  STAR,
  type Target,
  WHOLE,
} from './symbols.js';

/** All that a dotted name passes through. */
export interface Resolution {
  /** Such as a class, and then its method. */
  symbols: Declaration[];
  bindings: Binding[];
  files: string[];
  /** The names at its end that could not be followed. */
  rest: string[];
  /** It ends at a module, and not at one of the module's names. */
  isModule: boolean;
}

export class Resolver {
  constructor(
    private readonly namespaces: ReadonlyMap<string, Namespace>,
    private readonly paths: Paths,
  ) {}

  /** From a name of a file's top level, or of a group of tests. */
  fromTarget(target: Target | undefined, path: readonly string[]): Resolution {
    return this.#follow(target, path, nothing());
  }

  fromLocal(file: string, [name = '', ...rest]: readonly string[]): Resolution {
    return this.fromTarget(this.namespaces.get(file)?.locals.get(name), rest);
  }

  fromModule(file: string | undefined, path: readonly string[]): Resolution {
    return this.#inModule(file, path, nothing());
  }

  fromClasses(classes: readonly Declaration[], path: readonly string[]): Resolution {
    return this.#inMembers(classes, path, nothing());
  }

  /** A class and all that it extends. */
  readonly lineage: (symbol: Declaration) => Declaration[] = oncePer((symbol: Declaration) => [
    ...closure([symbol], (each) => this.#basesOf(each)),
  ]);

  /** The names that a module exports, also through `export *`. */
  readonly namesOf = oncePer((file: string): string[] => {
    const files = closure([file], (each) => this.#starsOf(each).flatMap((star) => star.file));
    return [...new Set([...files].flatMap((each) => [...(this.namespaces.get(each)?.exports.keys() ?? [])]))];
  });

  /** With `nested`, also those of the modules that it exports whole, as by `export * as guards`. */
  exportsOf(file: string, nested = false): Declaration[] {
    return this.namesOf(file).flatMap((name) => {
      const { symbols, files, isModule } = this.fromModule(file, name === WHOLE ? [] : [name]);
      return isModule && nested ? this.exportsOf(files.at(-1) ?? '') : symbols.slice(-1);
    });
  }

  readonly #resolving = new Set<Declaration>();

  #basesOf(symbol: Declaration): Declaration[] {
    // `class A extends A.B` would lead back here.
    if (this.#resolving.has(symbol)) return [];
    this.#resolving.add(symbol);
    const bases = symbol.pieces.flatMap(({ value }) => {
      const node = value && unwrap(value);
      const path = isClass(node) && node.superClass ? pathOf(node.superClass) : undefined;
      const resolved = path && this.fromLocal(symbol.module.path, path);
      return resolved?.rest.length === 0 ? resolved.symbols.slice(-1) : [];
    });
    this.#resolving.delete(symbol);
    return bases;
  }

  readonly #starsOf: (file: string) => { binding: Binding; file: string }[] = oncePer((file: string) =>
    (this.namespaces.get(file)?.bindings ?? []).flatMap((binding) => {
      const isAll =
        binding.exported === WHOLE && binding.specifier !== undefined && binding.path.length === 0;
      if (binding.exported !== STAR && !isAll) return [];
      // In `module.exports = { ...parts }`, it is the import of `parts` that has the specifier.
      const local = this.namespaces.get(file)?.locals.get(binding.path[0] ?? '');
      const specifier = binding.specifier ?? (local && isBinding(local) ? local.specifier : undefined);
      const target = specifier === undefined ? undefined : this.paths.resolve(file, specifier);
      return target ? { binding, file: target } : [];
    }),
  );

  #follow(target: Target | undefined, path: readonly string[], found: Resolution): Resolution {
    if (!target) return { ...found, rest: [...path] };
    if (!isBinding(target)) {
      found.symbols.push(target);
      return path.length === 0 ? found : this.#inMembers(this.lineage(target), path, found);
    }
    if (found.bindings.includes(target)) return found;
    found.bindings.push(target);
    const file = target.module.path;
    const whole = [...target.path, ...path];
    if (target.specifier !== undefined)
      return this.#inModule(this.paths.resolve(file, target.specifier), whole, found);
    return this.#follow(this.namespaces.get(file)?.locals.get(whole[0] ?? ''), whole.slice(1), found);
  }

  #inMembers(classes: readonly Declaration[], path: readonly string[], found: Resolution): Resolution {
    const [name, ...rest] = path[0] === 'prototype' ? path.slice(1) : path;
    if (name === undefined) return found;
    const member = classes.find(({ members }) => members.has(name))?.members.get(name);
    return member ? this.#follow(member, rest, found) : { ...found, rest: [name, ...rest] };
  }

  #inModule(file: string | undefined, path: readonly string[], found: Resolution): Resolution {
    if (file === undefined) return found;
    found.files.push(file);
    const exports = this.namespaces.get(file)?.exports;
    const [name, ...rest] = path;
    if (name !== undefined) {
      if (exports?.has(name)) return this.#follow(exports.get(name), rest, found);
      const star = this.#starsOf(file).find(
        (each) => !found.bindings.includes(each.binding) && this.namesOf(each.file).includes(name),
      );
      if (star && name !== 'default') {
        found.bindings.push(star.binding);
        return this.#inModule(star.file, path, found);
      }
    }
    // To an `import`, the default export of a CommonJS module is all of it.
    if (name === 'default') return this.#inModule(file, rest, found);
    if (exports?.has(WHOLE)) return this.#follow(exports.get(WHOLE), path, found);
    return { ...found, rest: [...path], isModule: name === undefined };
  }
}

function nothing(): Resolution {
  return { symbols: [], bindings: [], files: [], rest: [], isModule: false };
}
