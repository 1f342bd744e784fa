import { unique } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Internals } from '../../seam/codebase.js';
import { readExpressions } from '../syntax/expressions.js';
import { parseNodes } from '../syntax/parse.js';
import { COMPREHENSIONS, comprehensionScope, functionScope, parameterNames } from '../syntax/scope.js';
import { tokenize } from '../syntax/tokens.js';
import { type AstNode, dottedPath, field } from '../syntax/tree.js';
import type { Declaration } from './symbols.js';

const RECEIVERS = ['self', 'cls'];

export const internals = oncePer(({ definition, module: { source }, statements }: Declaration): Internals => {
  const isCallable = definition.kind === 'function' || definition.kind === 'method';
  const pieces = (definition.kind === 'class' ? [] : statements).map(({ firstRow, lastRow }) =>
    readPiece(source.readable(source.rows(firstRow, lastRow)), isCallable),
  );
  return {
    parameters: unique(pieces.flatMap(({ parameters }) => parameters)),
    locals: unique(pieces.flatMap(({ locals }) => locals)),
    attributes: unique(pieces.flatMap(({ attributes }) => attributes)),
    privateAttributes: unique(pieces.flatMap(({ privateAttributes }) => privateAttributes)),
    expressions: pieces.flatMap(({ expressions }) => expressions),
    tokens: pieces.flatMap(({ tokens }) => tokens),
  };
});

function readPiece(code: string, isCallable: boolean): Internals {
  // A member is indented, and parses only inside a block.
  const text = /^\s/.test(code) ? `if 1:\n${code}` : code;
  const nodes = parseNodes(text);
  const own = isCallable ? nodes.find(({ type }) => type === 'function_definition') : undefined;
  const body = field(own, 'body') ?? nodes[0];
  const parameters = own ? parameterNames(own, text) : [];
  const variables = new Set(nodes.flatMap((node) => namesBoundBy(node, text)));
  const tokens = tokenize(code);
  return {
    parameters: parameters.filter((name) => !RECEIVERS.includes(name)),
    locals: [...variables].filter((name) => ![...parameters, ...RECEIVERS, '_'].includes(name)),
    attributes: nodes.flatMap((node) => {
      const [head = '', name] = (node.field === 'left' && dottedPath(node, text)) || [];
      return name && RECEIVERS.includes(head) ? name : [];
    }),
    privateAttributes: tokens.flatMap(({ kind, text: name }) =>
      kind === 'member' && /^_(?!_.*__$)./.test(name) ? name : [],
    ),
    expressions: body ? readExpressions(body, text, variables) : [],
    tokens,
  };
}

function namesBoundBy(node: AstNode, text: string): string[] {
  if (COMPREHENSIONS.has(node.type)) return [...comprehensionScope(node, new Map(), text).keys()];
  if (!node.named || (node.type !== 'function_definition' && node.type !== 'lambda')) return [];
  const scope = functionScope(node, new Map(), text, false);
  return [...scope].flatMap(([name, meaning]) => (meaning === 'local' ? name : []));
}
