import type { Node } from 'oxc-parser';
import { groupBy, lookUp } from '../../../base/collections.js';
import { oncePer } from '../../../base/once-per.js';
import type { Registration } from '../../seam/codebase.js';
import { ancestorsOf, calleeOf, contains, isFunction, keyOf, textOf, unwrap } from '../syntax/tree.js';
import type { Use } from './links.js';
import { targetAt } from './locate.js';
import type { LinkedModules } from './project.js';
import { type Declaration, isBinding, type Namespace } from './symbols.js';

/** A row of a table, or a call, that hands a definition to whatever dispatches to it. */
interface Entry {
  symbol: Declaration;
  file: string;
  node: Node;
  registration: Registration;
}

const METHOD = /^(get|post|put|patch|delete|head|options|all)$/;
const REGISTERS = /^(register|add|define|use)/;
const MAX_CODE = 300;

const entriesIn = oncePer((project: LinkedModules): Entry[] =>
  [...project.namespaces.values()]
    .filter(({ role }) => role === 'source')
    .flatMap((namespace) =>
      lookUp(project.uses, namespace.module.path).flatMap((use) => entryOf(project, namespace, use) ?? []),
    ),
);
const entriesBySymbol = oncePer((project: LinkedModules) =>
  groupBy(entriesIn(project), ({ symbol }) => symbol),
);

export function registrationsOf(project: LinkedModules, symbol: Declaration): Registration[] {
  return (entriesBySymbol(project).get(symbol) ?? []).map(({ registration }) => registration);
}

export function findEntries(project: LinkedModules, ids: ReadonlySet<string>): Entry[] {
  return ids.size === 0
    ? []
    : entriesIn(project).filter(({ registration }) => ids.has(registration.entry?.id ?? ''));
}

function entryOf(
  project: LinkedModules,
  namespace: Namespace,
  { reference, resolution }: Use,
): Entry | undefined {
  const symbol = resolution.symbols.at(-1);
  const isCode = symbol && /^(function|method|class)$/.test(symbol.definition.kind);
  if (!isCode || reference.isInvoked || reference.moment !== 'load' || resolution.rest.length > 0)
    return undefined;
  const { source, program, path: file } = namespace.module;
  const holder = targetAt(namespace, reference.node.start);
  const [parent, outer, top] = ancestorsOf(program, reference.node);
  if (!holder || isBinding(holder) || !parent) return undefined;

  const isTable = (node: Node | undefined): boolean =>
    !holder.holder && holder.pieces.some(({ value }) => value && unwrap(value) === node);
  const isCall = parent.type === 'CallExpression' && outer?.type === 'ExpressionStatement' && top === program;
  const text = isCall ? textOf(parent.arguments[0]) : undefined;
  // What stands before the last is middleware.
  const isLast = isCall && parent.arguments.at(-1) === reference.node;
  const isRoute = isLast && METHOD.test(calleeOf(parent)) && text?.startsWith('/') === true;
  const isRow = parent.type === 'Property' && isTable(outer);
  const node =
    isRoute || (isLast && text !== undefined && REGISTERS.test(calleeOf(parent)))
      ? outer
      : isRow
        ? parent
        : parent.type === 'ArrayExpression' && isTable(parent)
          ? reference.node
          : undefined;
  if (!node || node.end - node.start > MAX_CODE || (isCall && parent.arguments.some(isFunction)))
    return undefined;

  const others = lookUp(project.uses, file)
    .filter(
      (use) => use.reference !== reference && contains(node, use.reference.node) && !use.reference.isInvoked,
    )
    .flatMap((use) => use.resolution.symbols.slice(-1).map(({ definition }) => definition.id));
  const label = isRow ? keyOf(parent.key, parent.computed) : text;
  const method = calleeOf(parent) === 'all' ? '' : `${calleeOf(parent).toUpperCase()} `;
  // Taking an item out of a list would move those that other code finds by their place.
  const isIndexed = parent.type === 'ArrayExpression' && source.text.includes(`${holder.ownName}[`);
  const registration: Registration = {
    kind: isRoute ? 'route' : 'handler',
    label,
    requests: isRoute
      ? [`${method}${prefixOf(project, namespace, parent)}${label}`.replace(/(?<=\w)\/$/, '')]
      : [],
    group: undefined,
    file,
    code: source.readable(node),
    entry: { id: `${file}:${node.start}`, holder: holder.definition.id, others, removable: !isIndexed },
  };
  return { symbol, file, node, registration };
}

/** The path under which a route's router is mounted, as by `app.use('/api', router)`. */
function prefixOf(project: LinkedModules, { module }: Namespace, call: Node, depth = 0): string {
  const callee = call.type === 'CallExpression' ? call.callee : undefined;
  const router = lookUp(project.uses, module.path).find(({ reference }) => reference.node === callee)
    ?.resolution.symbols[0];
  if (!router || depth > 4) return '';
  for (const namespace of project.namespaces.values()) {
    if (namespace.role !== 'source') continue;
    for (const { reference, resolution } of lookUp(project.uses, namespace.module.path)) {
      if (resolution.symbols.at(-1) !== router || reference.isInvoked) continue;
      const [mount] = ancestorsOf(namespace.module.program, reference.node);
      if (mount?.type === 'CallExpression' && /^(use|route)$/.test(calleeOf(mount)))
        return (
          prefixOf(project, namespace, mount, depth + 1) +
          (textOf(mount.arguments[0]) ?? '').replace(/\/$/, '')
        );
    }
  }
  return '';
}
