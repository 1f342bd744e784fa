import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Internals } from '../../seam/codebase.js';
import { readExpressions } from '../syntax/expressions.js';
import { namesIn, namesScopedTo } from '../syntax/scopes.js';
import { tokenize } from '../syntax/tokens.js';
import { pathOf, walk } from '../syntax/tree.js';
import { type Declaration, functionsOf } from './symbols.js';

export const internals = oncePer((symbol: Declaration): Internals => {
  const { source } = symbol.module;
  const { kind } = symbol.definition;
  // A type has nothing that its users do not see.
  const pieces = kind === 'class' || kind === 'type' ? [] : symbol.pieces;
  const functions = functionsOf(symbol);
  const roots =
    functions.length > 0 ? functions.flatMap(({ body }) => body ?? []) : pieces.map(({ node }) => node);
  const parameters = functions.flatMap(({ params }) => params.flatMap(namesIn)).map(({ name }) => name);
  const variables = new Set(parameters);
  const attributes: string[] = [];
  for (const root of [...functions, ...(functions.length > 0 ? [] : roots)]) {
    walk(root, (node, parent) => {
      const generics = 'typeParameters' in node ? node.typeParameters : undefined;
      for (const each of namesScopedTo(node)) {
        const isOwnName = !parent && 'id' in node && node.id === each;
        const isType = generics && generics.start <= each.start && each.end <= generics.end;
        if (!isOwnName && !isType) variables.add(each.name);
      }
      const [head, name] = (node.type === 'AssignmentExpression' && pathOf(node.left)) || [];
      if (head === 'this' && name) attributes.push(name);
    });
  }
  const tokens = pieces.flatMap(({ node }) => tokenize(source.readable(source.rangeOf(node))));
  return {
    parameters: unique(parameters),
    locals: [...variables].filter((name) => !parameters.includes(name) && name !== '_'),
    attributes: unique(attributes),
    privateAttributes: unique(
      tokens.flatMap(({ kind, text }) => (kind === 'member' && isPrivateName(text) ? text : [])),
    ),
    expressions: roots.flatMap((root) => readExpressions(root, source.text, variables)),
    tokens,
  };
});

export function isPrivateName(name: string): boolean {
  return /^(#|_(?!_.*__$))./.test(name);
}
