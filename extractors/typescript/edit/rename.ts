import type { Node } from 'oxc-parser';
import { lookUp } from '../../../base/collections.js';
import type { DefinitionId } from '../../seam/codebase.js';
import type { Splice } from '../../shared/edit/source-text.js';
import { BUILT_IN_MEMBERS } from '../graph/links.js';
import type { LinkedModules } from '../graph/project.js';
import type { Declaration, Namespace } from '../graph/symbols.js';
import type { Module } from '../syntax/module.js';
import { ancestorsOf, nameOf, walk } from '../syntax/tree.js';

/** Gives definitions unrelated names, in the source files alone: a test that knows the old name must fail. */
export function renameSplices(project: LinkedModules, ids: ReadonlySet<DefinitionId>): Map<Module, Splice[]> {
  // No test can depend on the name of a type, or on one that starts with `#`.
  const symbols = [...ids]
    .flatMap((id) => project.symbols.get(id) ?? [])
    .filter(
      ({ definition, ownName }) => definition.kind !== 'type' && /^[\p{L}_$][\p{L}\d_$]*$/u.test(ownName),
    );
  const byModule = new Map<Module, Splice[]>();
  for (const namespace of project.namespaces.values()) {
    if (namespace.role !== 'source') continue;
    const splices = new Map<number, Splice>();
    for (const [index, symbol] of symbols.entries()) {
      // JSX takes a name in lower case for an element of HTML.
      const name = `${/^\p{Lu}/u.test(symbol.ownName) ? 'R' : 'r'}enamed${index}`;
      const places = placesOf(project, namespace, symbol);
      for (const node of places) splices.set(node.start, respell(namespace.module, node, name, places));
    }
    if (splices.size > 0) byModule.set(namespace.module, [...splices.values()]);
  }
  return byModule;
}

function placesOf(project: LinkedModules, { module, bindings }: Namespace, symbol: Declaration): Set<Node> {
  const { ownName } = symbol;
  const places = symbol.module === module ? symbol.pieces.flatMap(({ names }) => names) : [];
  // A member of an unknown object is this one if no other could be meant.
  const rivals = (project.members.get(ownName) ?? []).filter((other) => other !== symbol);
  const isAlone =
    symbol.module === module ? rivals.every((other) => other.module !== module) : rivals.length === 0;
  const takesUnknown = symbol.holder !== undefined && isAlone && !BUILT_IN_MEMBERS.has(ownName);
  for (const { reference, resolution } of lookUp(project.uses, module.path)) {
    const isGuessed = takesUnknown && resolution.rest.includes(ownName);
    if (isGuessed || resolution.symbols.includes(symbol)) {
      // In `a.a`, the first is the variable and the second its member.
      const spelt = reference.spellings.filter((node) => spellingOf(node) === ownName);
      const isMember =
        symbol.holder !== undefined || (resolution.symbols.length === 1 && resolution.rest.length === 0);
      places.push(...(isMember ? spelt.slice(-1) : spelt.slice(0, 1)));
    }
  }
  for (const binding of bindings) {
    if (lookUp(project.targets, binding).symbols.at(-1) !== symbol) continue;
    walk(binding.node, (node) => places.push(node));
  }
  return new Set(places.filter((node) => spellingOf(node) === ownName));
}

function spellingOf(node: Node): string | undefined {
  return node.type === 'JSXIdentifier' ? node.name : nameOf(node);
}

/** In `{ a }`, only the key or only the value may be meant. */
function respell({ program }: Module, node: Node, name: string, places: ReadonlySet<Node>): Splice {
  const old = spellingOf(node) ?? '';
  // An identifier's range holds its type too.
  const place = {
    start: node.start,
    end: /Identifier$/.test(node.type) ? node.start + old.length : node.end,
  };
  if (!/Identifier$/.test(node.type)) return { ...place, text: `'${name}'` };
  const [parent] = ancestorsOf(program, node);
  if (parent?.type !== 'Property' || !parent.shorthand) return { ...place, text: name };
  const [key, value] = [parent.key, parent.value].map((part) => (places.has(part) ? name : old));
  return { ...place, text: key === value ? name : `${key}: ${value}` };
}
