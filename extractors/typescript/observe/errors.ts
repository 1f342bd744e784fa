import type { Node } from 'oxc-parser';
import { groupBy } from '../../../base/collections.js';
import type { LineKey, Observation } from '../../seam/observation.js';
import { GLOBALS } from '../instrument/globals.js';
import { nameOf, startOfCode } from '../instrument/probes.js';
import type { SourceFile } from '../instrument/source-file.js';
import type { Seen } from '../probe/protocol/observations.js';
import { type FunctionNode, isFunction, pathOf, walk } from '../syntax/tree.js';

type Ranges = readonly [number, number][];

/** Has the feature report where it throws, and which errors leave the functions of its interface. */
export function watchErrors(file: SourceFile, feature: Ranges, exposed: Ranges): void {
  const lineOf = ({ start }: Node): number => file.place(start).line;
  const isIn = (ranges: Ranges, node: Node): boolean =>
    ranges.some(([first, last]) => first <= lineOf(node) && lineOf(node) <= last);
  const keyOf = (node: Node): string => JSON.stringify(`${file.path}:${lineOf(node)}`);
  const holders: { name: string; end: number }[] = [];
  let wrappedUntil = 0;

  walk(file.program, (node, parent) => {
    if (node.type === 'ClassDeclaration' && node.id) holders.push({ name: node.id.name, end: node.end });
    if (node.type === 'ThrowStatement' && isIn(feature, node))
      file.insertions.wrap(node.argument, ` ${GLOBALS.observed}.throwing(${keyOf(node)},(`, '))');
    if (!isFunction(node) || !node.body || node.start < wrappedUntil || !isIn(exposed, node)) return;
    wrappedUntil = node.end;
    const holder =
      parent && 'key' in parent ? holders.findLast(({ end }) => node.end <= end)?.name : undefined;
    const assigned = parent?.type === 'AssignmentExpression' ? pathOf(parent.left) : undefined;
    const path = assigned?.filter((name) => !/^(module|exports|prototype)$/.test(name)) ?? [
      holder,
      nameOf(node, parent),
    ];
    const name = path.filter(Boolean).join('.') || nameOf(node, parent);
    const isClass = !holder && /^[A-Z][\w$]*$/.test(name) && file.text.includes(`${name}.prototype`);
    const callee = isClass || name === `${holder}.constructor` ? `new ${holder ?? name}` : name;
    const isGetter = parent !== undefined && 'kind' in parent && parent.kind === 'get';
    catchErrors(
      file,
      node,
      isGetter ? 'null' : parametersOf(node),
      `${keyOf(node)},${JSON.stringify(callee)}`,
    );
  });
}

function catchErrors(
  { insertions, text }: SourceFile,
  { body }: FunctionNode,
  given: string,
  labels: string,
): void {
  const opening = `;const __call=${GLOBALS.observed}.enter(${given});try{`;
  const closing = `}catch(__error){${GLOBALS.observed}.escaped(__call,${labels},__error);throw __error}`;
  if (!body) return;
  if (body.type !== 'BlockStatement') {
    insertions.wrap(body, `{${opening}return(`, `)${closing}}`);
    return;
  }
  const inside = { start: startOfCode(body), end: body.end - 1 };
  // A compiler may need to find `super()` outside any block.
  if (inside.start < inside.end && !/\bsuper\s*\(/.test(text.slice(inside.start, inside.end)))
    insertions.wrap(inside, opening, closing);
}

/** A list with a gap for each parameter that is a pattern. */
function parametersOf({ params }: FunctionNode): string {
  function item(node: Node): string {
    if (node.type === 'TSParameterProperty') return item(node.parameter);
    if (node.type === 'AssignmentPattern') return item(node.left);
    if (node.type === 'RestElement')
      return node.argument.type === 'Identifier' ? `...${node.argument.name},` : ',';
    return node.type !== 'Identifier' ? ',' : node.name === 'this' ? '' : `${node.name},`;
  }
  return `[${params.map(item).join('')}]`;
}

/** Each error as the outermost function of the interface gave it. */
export function errorsSeen(events: readonly Seen[], linesOf: (probes: number[]) => LineKey[]): Observation[] {
  const errors = events.filter((each) => each.event === 'error');
  return [...groupBy(errors, ({ test, serial }) => `${test} ${serial}`).values()].map((group) => {
    const { serial: _, probes, ...error } = group.at(-1) ?? group[0];
    return { ...error, is_method: error.callee.includes('.'), lines: linesOf(probes) };
  });
}
