import { oncePer } from '../../../base/once-per.js';
import { fileOfTest, functionOfTest, type TestId } from '../../../dataset/schema/test-id.js';
import type { DefinitionId, TestLocation } from '../../seam/codebase.js';
import type { CodeLocation } from '../../seam/test-run.js';
import { contains, isFunction, type Range, walk } from '../syntax/tree.js';
import { isBinding, type Namespace, type Target } from './symbols.js';

interface Place extends Range {
  target: Target;
  outer: Place | undefined;
}

/** In source order, each after the one around it. */
const placesIn = oncePer(({ module: { source }, symbols, bindings }: Namespace): Place[] => {
  const places = [
    ...[...symbols.values()].flatMap((target) => target.pieces.map(({ node }) => ({ node, target }))),
    ...bindings.map((target) => ({ node: target.within ?? target.node, target })),
  ].map(({ node, target }): Place => ({ ...source.rangeOf(node), target, outer: undefined }));
  places.sort((a, b) => a.start - b.start || b.end - a.end);
  for (const [index, place] of places.entries()) place.outer = around(places[index - 1], place);
  return places;
});

function around(place: Place | undefined, range: Range): Place | undefined {
  return !place || contains(place, range) ? place : around(place.outer, range);
}

/** The innermost definition or binding around a position. */
export function targetAt(namespace: Namespace, position: number): Target | undefined {
  const places = placesIn(namespace);
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((places[middle]?.start ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  return around(places[low - 1], { start: position, end: position + 1 })?.target;
}

/** Where the first function of each line starts. */
const functionStarts = oncePer(({ module: { source, program } }: Namespace): Map<number, number> => {
  const starts = new Map<number, number>();
  walk(program, (node) => {
    const row = isFunction(node) ? source.rowAt(node.start) : undefined;
    if (row !== undefined && !starts.has(row)) starts.set(row, node.start);
  });
  return starts;
});

export function locate(
  namespaces: ReadonlyMap<string, Namespace>,
  { file, line, column }: CodeLocation,
): DefinitionId | undefined {
  const namespace = namespaces.get(file);
  if (!namespace) return undefined;
  const { source } = namespace.module;
  const start = source.startOfRow(line - 1);
  const position =
    column === undefined
      ? (functionStarts(namespace).get(line - 1) ?? source.nextCode(start))
      : start + column;
  const target = targetAt(namespace, position);
  return target && !isBinding(target) ? target.definition.id : undefined;
}

export function locateTest(namespaces: ReadonlyMap<string, Namespace>, test: TestId): TestLocation {
  const file = fileOfTest(test);
  const definition = namespaces.get(file)?.tests.get(functionOfTest(test))?.definition;
  return definition
    ? { kind: 'function', definition: definition.id, holder: definition.parent }
    : { kind: 'file', file };
}
