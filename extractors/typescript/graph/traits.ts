import type { Node } from 'oxc-parser';
import type { Definition } from '../../seam/codebase.js';
import { childrenOf, isClass, keyOf, pathOf, unwrap, walk, withoutExport } from '../syntax/tree.js';
import type { LinkedModules } from './project.js';
import type { Declaration } from './symbols.js';

/** Fills in what only the whole project can tell: what is public, and what is used without being named. */
export function markTraits(project: LinkedModules): void {
  const { namespaces, resolver, paths } = project;
  const offered = new Set(paths.entries().flatMap(({ file }) => resolver.exportsOf(file, true)));
  const exported = new Set([...namespaces.keys()].flatMap((file) => resolver.exportsOf(file)));

  // Holders come before their members.
  for (const symbol of project.symbols.values()) {
    if (symbol.definition.role === 'test') continue;
    symbol.definition.visibility = visibilityOf(symbol, offered, exported);
    if (symbol.definition.kind === 'class') markImplicit(project, symbol);
  }
}

function visibilityOf(
  symbol: Declaration,
  offered: ReadonlySet<Declaration>,
  exported: ReadonlySet<Declaration>,
): Definition['visibility'] {
  const { definition, holder, ownName, module, pieces } = symbol;
  const isInternal = pieces.some(({ node }) =>
    /@(private|internal|ignore|(api|access) private)\b/.test(
      module.source.documentationOf(node)?.value ?? '',
    ),
  );
  if (definition.visibility === 'private') return 'private';
  if (holder) {
    const { visibility } = holder.definition;
    return isInternal || visibility === 'private' ? 'internal' : visibility;
  }
  if (offered.has(symbol)) return 'exported';
  const isVisible = exported.has(symbol) || definition.kind === 'method';
  return isVisible && !ownName.startsWith('_') ? 'public' : 'private';
}

/** Overrides, and the members that a type asks for. */
function markImplicit({ resolver, members: all }: LinkedModules, symbol: Declaration): void {
  const [, ...bases] = resolver.lineage(symbol);
  const asked = new Set(
    resolver.lineage(symbol).flatMap(({ pieces, module }) =>
      pieces
        .flatMap(({ value }) => (value ? interfacesOf(unwrap(value)) : []))
        .flatMap((path) => resolver.fromLocal(module.path, path).symbols)
        .flatMap((type) => type.pieces.flatMap(({ node }) => memberNamesIn(node))),
    ),
  );
  const isLiteral = (each: Declaration | undefined): boolean =>
    each?.pieces.some(({ value }) => value && unwrap(value).type === 'ObjectExpression') === true;
  for (const [name, member] of symbol.members) {
    const overridden = bases.flatMap(({ members }) => members.get(name) ?? []);
    // Objects of one shape stand in for one another.
    const hasShape =
      isLiteral(symbol) &&
      member.pieces.every(({ node }) => node.type === 'Property') &&
      (isTyped(symbol) || (all.get(name) ?? []).some((other) => other !== member && isLiteral(other.holder)));
    if (overridden.length > 0 || asked.has(name) || hasShape)
      for (const each of [member, ...overridden]) each.definition.implicit = true;
  }
}

function interfacesOf(node: Node): string[][] {
  return (isClass(node) ? (node.implements ?? []) : []).map(({ expression }) => pathOf(expression) ?? []);
}

function memberNamesIn(type: Node): string[] {
  const names: string[] = [];
  walk(type, (node) => {
    if (node.type !== 'TSMethodSignature' && node.type !== 'TSPropertySignature') return true;
    names.push(keyOf(node.key, node.computed) ?? '');
    return false;
  });
  return names;
}

function isTyped({ pieces }: Declaration): boolean {
  const hasAnnotation = (node: Node): boolean =>
    node.type === 'VariableDeclarator'
      ? Boolean(node.id.typeAnnotation)
      : node.type === 'VariableDeclaration' && childrenOf(node).some(hasAnnotation);
  return pieces.some(
    ({ node, value }) => value?.type === 'TSSatisfiesExpression' || hasAnnotation(withoutExport(node)),
  );
}
