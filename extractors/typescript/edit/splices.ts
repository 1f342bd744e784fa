import type { Node } from 'oxc-parser';
import { groupBy } from '../../../base/collections.js';
import type { Splice } from '../../shared/edit/source-text.js';
import { ancestorsOf, childrenOf, type NodeOf } from '../syntax/tree.js';
import { type CutFile, cutItems, type NodeList } from './lists.js';

/** Adds the nodes that cannot stand without those that go, as an import cannot without its names. */
export function withEmptied(root: Node, nodes: Iterable<Node>): Set<Node> {
  const removed = new Set(nodes);
  for (const node of removed) {
    const [parent] = ancestorsOf(root, node);
    if (!parent) continue;
    const needs = partsNeededBy(parent);
    if (needs.includes(node) && needs.every((part) => removed.has(part))) removed.add(parent);
  }
  return removed;
}

function partsNeededBy(node: Node): readonly Node[] {
  switch (node.type) {
    case 'VariableDeclaration':
      return node.declarations;
    case 'VariableDeclarator':
      return [node.id];
    case 'ObjectPattern':
      return node.properties;
    case 'ImportDeclaration':
      return node.specifiers;
    case 'ExportNamedDeclaration':
      return node.declaration ? [node.declaration] : node.specifiers;
    default:
      return [];
  }
}

/** Deletes nodes of one file in place. `removed` must have what they leave empty too. */
export function cutNodes(file: CutFile, root: Node, removed: ReadonlySet<Node>): Splice[] {
  const outermost = [...removed].flatMap((node) => {
    const around = ancestorsOf(root, node);
    return around[0] && !around.some((each) => removed.has(each)) ? { node, parent: around[0] } : [];
  });
  const isRemoved = (node: Node): boolean => removed.has(node);
  return [...groupBy(outermost, ({ parent }) => parent)].flatMap(([parent, gone]): Splice[] => {
    if (parent.type === 'ImportDeclaration') return cutImport(file, parent, isRemoved);
    const list = listIn(parent);
    // It is the body of a loop, a branch or an arrow function.
    if (!list) return gone.map(({ node }) => ({ start: node.start, end: node.end, text: '{}' }));
    const isEmptied = list.items.every((item) => isRemoved(item) || item.type === 'EmptyStatement');
    if (isEmptied && /^(ClassBody|BlockStatement|\w+Expression)$/.test(parent.type))
      return [{ start: parent.start + 1, end: parent.end - 1 }];
    return cutItems(file, list, isRemoved);
  });
}

function listIn(node: Node): NodeList | undefined {
  switch (node.type) {
    case 'Program':
      return { items: node.body, hasCommas: false, isFile: true };
    case 'BlockStatement':
    case 'ClassBody':
      return { items: node.body, hasCommas: false };
    case 'SwitchCase':
      return { items: node.consequent, hasCommas: false };
    case 'ObjectExpression':
    case 'ArrayExpression':
      return { items: childrenOf(node), hasCommas: true };
    default:
      return partsNeededBy(node).length > 0 ? { items: partsNeededBy(node), hasCommas: true } : undefined;
  }
}

/** Its default stands before the braces. */
function cutImport(
  file: CutFile,
  { specifiers }: NodeOf<'ImportDeclaration'>,
  isRemoved: (node: Node) => boolean,
): Splice[] {
  const { source } = file;
  const [first, ...others] = specifiers;
  if (first?.type !== 'ImportDefaultSpecifier')
    return cutItems(file, { items: specifiers, hasCommas: true }, isRemoved);
  const last = others.at(-1);
  if (!last) return [];
  if (others.every(isRemoved)) {
    let end = last.end;
    while (last.type === 'ImportSpecifier' && source.text[end - 1] !== '}') end = source.nextCode(end) + 1;
    return [{ start: first.end, end }];
  }
  const comma = source.nextCode(first.end);
  return [
    ...(isRemoved(first) ? [{ start: first.start, end: source.nextCode(comma + 1) }] : []),
    ...(others.some(isRemoved) ? cutItems(file, { items: others, hasCommas: true }, isRemoved) : []),
  ];
}
