import { addTo, groupBy } from '../../../base/collections.js';
import type { Edge, EdgeKind } from '../../seam/codebase.js';
import { EdgeList } from '../../shared/graph/edges.js';
import type { Reference } from '../syntax/references.js';
import { allStatements, type CodeStatement, type Module } from '../syntax/statement.js';
import { findFixture } from './fixtures.js';
import type { Resolution, Resolver } from './resolver.js';
import type { Declaration, ImportBinding, SymbolTable } from './symbols.js';

export interface ImportUse {
  module: Module;
  statement: CodeStatement;
  reference: Reference;
}

/** Who uses what. The graph needs the edges, and a cut needs the rest to remove unused imports. */
export interface Links {
  edges: Edge[];
  /** The statements, in any file, whose names go through each import. */
  users: Map<ImportBinding, Set<ImportUse>>;
  /** Where each import leads. */
  targets: Map<ImportBinding, Resolution>;
}

const BUILT_IN_ATTRIBUTES = new Set(
  `add append args clear close copy count decode discard encode endswith extend find flush format get group index
  insert items join keys lower match name open pop read readline readlines remove replace reverse search seek
  setdefault sort split splitlines start startswith strip tell update upper value values write`.split(/\s+/),
);

export function link(table: SymbolTable, resolver: Resolver): Links {
  const links: Links = { edges: [], users: new Map(), targets: new Map() };
  const members = [...table.symbols.values()].filter(
    ({ definition }) => definition.parent && definition.kind !== 'function' && definition.role === 'source',
  );
  const membersByName = groupBy(members, ({ statements }) => statements[0]?.names[0]);
  const edges = new EdgeList(
    (name) => membersByName.get(name)?.map(({ definition }) => definition.id) ?? [],
    BUILT_IN_ATTRIBUTES,
  );

  for (const [file, { module, bindings }] of table.namespaces) {
    for (const binding of bindings) links.targets.set(binding, resolver.fromImport(file, binding.entry, []));

    for (const statement of allStatements(module.body)) {
      const owner = table.owners.get(statement);
      for (const reference of statement.references) {
        for (const resolved of follow(reference, { file, owner, table, resolver })) {
          for (const binding of resolved.bindings)
            addTo(links.users, binding, [{ module, statement, reference }]);
          if (!owner) continue;
          const imported = importedBy(resolved, file, links);
          const isEvaluated = reference.moment === 'base' || reference.moment === 'load';
          for (const symbol of resolved.symbols) {
            const isWholePath = symbol === resolved.symbols.at(-1) && resolved.rest.length === 0;
            edges.add(
              owner.definition.id,
              symbol.definition.id,
              kindOf(reference, statement, isWholePath),
              isEvaluated || imported.includes(symbol),
            );
          }
          edges.guess(owner.definition.id, resolved.rest);
        }
      }
    }
  }
  return { ...links, edges: edges.all };
}

interface ReferenceOwner {
  file: string;
  owner: Declaration | undefined;
  table: SymbolTable;
  resolver: Resolver;
}

function follow(
  { origin, path, moment }: Reference,
  { file, owner, table, resolver }: ReferenceOwner,
): Resolution[] {
  const holder = table.symbols.get(owner?.definition.parent ?? '');
  const lineage = holder ? resolver.lineage(holder) : [];
  const inTest = owner?.definition.role === 'test';

  switch (origin) {
    case 'module': {
      // While a class body runs, its own earlier names are in scope too.
      const isSibling = holder && moment !== 'call' && holder.members.has(path[0] ?? '');
      return [resolver.fromModule(file, path), ...(isSibling ? [resolver.fromClasses([holder], path)] : [])];
    }
    case 'self':
      return [resolver.fromClasses(lineage, path)];
    case 'super':
      return [{ ...resolver.fromClasses(lineage.slice(1), path), rest: [] }];
    case 'unknown':
      return [resolver.fromClasses([], path)];
    case 'text':
      return inTest ? [resolver.fromText(file, path)] : [];
    case 'fixture':
      return inTest ? findFixture(path[0] ?? '', owner, lineage, resolver) : [];
    default:
      return [resolver.fromImport(file, origin, path)];
  }
}

/** The definitions that the file's own import statement names, on the way to a reference. */
function importedBy({ bindings: [first] }: Resolution, file: string, links: Links): Declaration[] {
  return first?.module.path === file && !first.guarded ? (links.targets.get(first)?.symbols ?? []) : [];
}

function kindOf({ moment }: Reference, statement: CodeStatement, isWholePath: boolean): EdgeKind {
  if (moment === 'call') return 'calls';
  if (moment === 'annotation') return 'annotates';
  if (!isWholePath) return 'loads';
  if (moment === 'base') return 'inherits';
  return statement.isAlias ? 'aliases' : 'loads';
}
