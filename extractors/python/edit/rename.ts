import { addTo } from '../../../base/collections.js';
import type { DefinitionId } from '../../seam/codebase.js';
import type { Splice } from '../../shared/edit/source-text.js';
import type { LinkedModules } from '../graph/project.js';
import { moduleOf } from '../graph/resolver.js';
import type { Declaration } from '../graph/symbols.js';
import { ownName } from '../graph/traits.js';
import { parseNodes } from '../syntax/parse.js';
import type { Module } from '../syntax/statement.js';
import { type AstNode, field } from '../syntax/tree.js';

/** What stands before a text that is the name of an attribute. */
const NAMES_ATTRIBUTE = /(__slots__[^=\n]*= *[([{]?[^()[\]{}=]*|\b(get|set|has|del)attr\([^(),]+, *)["']$/;
/** The call that an argument belongs to. A dataclass takes its fields by name. */
const OPEN_CALL = /(\w+)\((?:[^()]|\([^()]*\))*$/;
const MAX_LOOK_BACK = 1000;

/** Gives definitions unrelated names, in the source files alone: a test that knows the old name must fail. */
export function renameSplices(project: LinkedModules, ids: ReadonlySet<DefinitionId>): Map<Module, Splice[]> {
  const symbols = [...ids]
    .flatMap((id) => project.symbols.get(id) ?? [])
    .filter((symbol) => !isFallback(project, symbol));
  const names = symbols.map(ownName);
  const byModule = new Map<Module, Set<Declaration>>();
  for (const symbol of symbols)
    for (const module of modulesUsing(project, symbol)) addTo(byModule, module, [symbol]);

  const spliceAll = (module: Module, used: ReadonlySet<Declaration>): Splice[] =>
    identifiers(module).flatMap(({ node, parent }) => {
      const name = module.source.slice(node);
      const isMeant = [...used].some(
        (symbol) => ownName(symbol) === name && means(symbol, node, parent, module),
      );
      // Leading underscores stay, since they decide what a star import takes.
      return isMeant
        ? { start: node.start, end: node.end, text: `${/^_*/.exec(name)}renamed${names.indexOf(name)}` }
        : [];
    });
  return new Map([...byModule].map(([module, used]) => [module, spliceAll(module, used)]));
}

/** It stands in for an import that may fail, so another package decides its name. */
function isFallback({ namespaces }: LinkedModules, symbol: Declaration): boolean {
  return (
    namespaces
      .get(symbol.module.path)
      ?.bindings.some(({ entry }) => entry.local === symbol.definition.name) ?? false
  );
}

function modulesUsing(project: LinkedModules, symbol: Declaration): Module[] {
  const isSource = (module: Module): boolean => project.roleOf(module.path) === 'source';
  const importers = [...project.targets].filter(([, { symbols }]) => symbols.includes(symbol));
  const users = project.edges.filter(({ to }) => to === symbol.definition.id);
  return [
    symbol.module,
    ...importers.map(([{ module }]) => module),
    ...users.flatMap(({ from }) => project.symbols.get(from)?.module ?? []),
  ].filter(isSource);
}

/** With the texts that may be one. */
function identifiers({ source }: Module): { node: AstNode; parent: AstNode }[] {
  return parseNodes(source.text).flatMap((parent) =>
    parent.children
      .filter(({ type }) => type === 'identifier' || type === 'string_content')
      .map((node) => ({ node, parent })),
  );
}

/** Whether an identifier that is spelt like a definition may stand for it. Locals are renamed along with it. */
function means({ definition }: Declaration, node: AstNode, parent: AstNode, { source }: Module): boolean {
  const holder = definition.name.split('.').at(-2);
  const before = source.text.slice(Math.max(0, node.start - MAX_LOOK_BACK), node.start);
  if (node.type === 'string_content') return holder !== undefined && NAMES_ATTRIBUTE.test(before);
  if (parent.type === 'keyword_argument' && node.field === 'name')
    return holder !== undefined && [holder, 'cls', 'replace'].includes(OPEN_CALL.exec(before)?.[1] ?? '');
  if (parent.type === 'dotted_name') return parent.field === 'name' && parent.children.length === 1;
  if (node.field !== 'attribute' || definition.parent !== undefined) return true;
  const owner = source
    .slice(field(parent, 'object') ?? parent)
    .split('.')
    .at(-1);
  return owner === moduleOf(definition.file).split('/').at(-1);
}
