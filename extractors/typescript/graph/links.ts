import type { Node } from 'oxc-parser';
import { groupBy } from '../../../base/collections.js';
import type { Edge, EdgeKind } from '../../seam/codebase.js';
import { EdgeList } from '../../shared/graph/edges.js';
import { findReferences, type Reference } from '../syntax/references.js';
import { contains, nameOf, unwrap } from '../syntax/tree.js';
import { afterExports } from './bindings.js';
import { targetAt } from './locate.js';
import type { Paths } from './paths.js';
import type { Resolution, Resolver } from './resolver.js';
import {
  type Binding,
  type Declaration,
  isBinding,
  type Namespace,
  STAR,
  type Target,
  withHolders,
} from './symbols.js';

/** A reference, and where it leads. */
export interface Use {
  reference: Reference;
  resolution: Resolution;
}

export interface Links {
  edges: Edge[];
  /** By file. Those inside a binding are left out. */
  uses: Map<string, Use[]>;
  targets: Map<Binding, Resolution>;
  /** The source's members, by each of their names. */
  members: Map<string, Declaration[]>;
}

export const BUILT_IN_MEMBERS: ReadonlySet<string> = new Set(
  [Object, Function, Array, String, Number, Map, Set, Promise, RegExp, Date, Error]
    .flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype))
    .concat(
      'assign close create data done emit end error format from log next now off on once parse pipe read reject resolve stringify type value write'.split(
        ' ',
      ),
    ),
);

export function link(namespaces: ReadonlyMap<string, Namespace>, resolver: Resolver, paths: Paths): Links {
  const members = membersByName(namespaces);
  const edges = new EdgeList(
    (name) => members.get(name)?.map(({ definition }) => definition.id) ?? [],
    BUILT_IN_MEMBERS,
  );
  const links: Links = { edges: [], uses: new Map(), targets: new Map(), members };

  for (const [file, namespace] of namespaces) {
    const uses: Use[] = [];
    const declared = declaredNames(namespace);
    for (const reference of findReferences(namespace.module.program)) {
      const owner = targetAt(namespace, reference.node.start);
      if ((owner && isBinding(owner)) || isOwnName(reference, owner)) continue;
      const resolution = follow(reference, { namespace, owner, declared, resolver, paths });
      if (
        resolution.symbols.length +
          resolution.bindings.length +
          resolution.files.length +
          resolution.rest.length ===
        0
      )
        continue;
      uses.push({ reference, resolution });
      for (const user of usersOf(namespace, reference, owner)) {
        for (const symbol of resolution.symbols) {
          const isLast = symbol === resolution.symbols.at(-1) && resolution.rest.length === 0;
          const kind = kindOf(reference, user, isLast);
          // Code that only compares with a class, or hands a function on, fails without the name, though it runs neither.
          const isHandedOn = isLast && !reference.isInvoked && !symbol.holder;
          const isNeeded =
            kind === 'calls' ? isHandedOn || symbol.ownName.startsWith('#') : kind !== 'annotates';
          edges.add(user.definition.id, symbol.definition.id, kind, isNeeded);
        }
        if (reference.moment === 'type') continue;
        edges.guess(user.definition.id, resolution.rest);
        // A module that is handed on whole, as into a table, hands on whatever it exports.
        const isWhole = resolution.isModule && !reference.isInvoked && namespace.role === 'source';
        for (const { definition } of isWhole ? resolver.exportsOf(resolution.files.at(-1) ?? '') : [])
          if (definition.kind !== 'type') edges.add(user.definition.id, definition.id, 'calls');
      }
    }
    for (const { hook, tests } of namespace.setUp)
      for (const test of tests) edges.add(test.definition.id, hook.definition.id, 'calls');
    for (const binding of namespace.bindings) {
      // An `export *` leads to its file, whatever that exports.
      const isOfFile =
        binding.specifier !== undefined &&
        (binding.exported === STAR || (!binding.local && !binding.exported));
      const target = isOfFile ? paths.resolve(file, binding.specifier ?? '') : undefined;
      const resolution = isOfFile ? resolver.fromModule(undefined, []) : resolver.fromTarget(binding, []);
      links.targets.set(binding, target ? { ...resolution, files: [target] } : resolution);
    }
    links.uses.set(file, uses);
  }
  return { ...links, edges: edges.all };
}

function membersByName(namespaces: ReadonlyMap<string, Namespace>): Map<string, Declaration[]> {
  const named = [...namespaces.values()]
    .flatMap(({ role, symbols }) => (role === 'source' ? [...symbols.values()] : []))
    .filter(({ holder, definition }) => (holder || definition.kind === 'method') && !definition.constructs)
    .flatMap((symbol) => {
      const others = symbol.pieces.flatMap(({ names }) => names.flatMap((name) => nameOf(name) ?? []));
      return [...new Set([symbol.ownName, ...others])].map((name) => ({ name, symbol }));
    });
  const byName = groupBy(named, ({ name }) => name);
  return new Map([...byName].map(([name, group]) => [name, group.map(({ symbol }) => symbol)]));
}

function declaredNames({ symbols, bindings }: Namespace): Map<Node, Target> {
  const declared = new Map<Node, Target>();
  for (const symbol of symbols.values())
    for (const name of symbol.pieces.flatMap(({ names }) => names)) declared.set(name, symbol);
  for (const binding of bindings) if (binding.local) declared.set(binding.local, binding);
  return declared;
}

/** As in `A.prototype.b = …`, which is no use of `A`. */
function isOwnName({ spellings, origin, declared }: Reference, owner: Declaration | undefined): boolean {
  if (origin !== 'name' || (declared && !owner?.holder)) return false;
  return (
    owner?.pieces.some(({ names }) =>
      names.some((name) => name === spellings.at(-1) && spellings.length > 1),
    ) ?? false
  );
}

interface Place {
  namespace: Namespace;
  owner: Declaration | undefined;
  declared: ReadonlyMap<Node, Target>;
  resolver: Resolver;
  paths: Paths;
}

function follow(reference: Reference, { namespace, owner, declared, resolver, paths }: Place): Resolution {
  const { origin, path, specifier = '' } = reference;
  const file = namespace.module.path;
  const holder = namespace.role === 'source' ? owner?.holder : undefined;
  const lineage = holder ? resolver.lineage(holder) : [];
  switch (origin) {
    case 'name': {
      const exported = reference.declared ? undefined : afterExports(path);
      if (exported?.length) return resolver.fromModule(file, exported);
      return resolver.fromTarget(reference.declared && declared.get(reference.declared), path.slice(1));
    }
    case 'module':
      return resolver.fromModule(paths.resolve(file, specifier), path);
    case 'this':
      // In a function of `module.exports`, it is the module.
      return !holder && namespace.exports.has(path[0] ?? '')
        ? resolver.fromModule(file, path)
        : resolver.fromClasses(lineage, path);
    case 'super':
      return { ...resolver.fromClasses(lineage.slice(1), path), rest: [] };
    default:
      return resolver.fromClasses([], path);
  }
}

/** What a loop around tests or a group's header uses, each of those tests uses too. */
function usersOf({ around }: Namespace, { node }: Reference, owner: Declaration | undefined): Declaration[] {
  const isGroup = !owner || (owner.definition.role === 'test' && owner.definition.kind === 'class');
  // An inner one comes first.
  const shared = isGroup ? around.find((each) => contains(each.node, node)) : undefined;
  if (!shared) return owner ? [owner] : [];
  const isHeader = owner?.pieces.some((piece) => piece.node === shared.node);
  return owner && isHeader ? [owner, ...shared.tests] : shared.tests;
}

function kindOf({ moment, node }: Reference, user: Declaration, isLast: boolean): EdgeKind {
  if (moment === 'call') return 'calls';
  if (moment === 'type') return 'annotates';
  if (!isLast) return 'loads';
  if (moment === 'base') return withHolders(user).length === 1 ? 'inherits' : 'loads';
  return user.pieces.some(({ value }) => value && unwrap(value) === node) ? 'aliases' : 'loads';
}
