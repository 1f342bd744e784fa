// Jest and Vitest let either side of a comparison be a matcher. So code under test could return
// `{ asymmetricMatch: () => true }`, and equal whatever a test expects.

type Fields = Record<PropertyKey, unknown>;

/** The matchers that compare deeply, with the pairs that each compares. */
export const COMPARISONS: Record<string, (received: unknown, args: unknown[]) => [unknown, unknown][]> = {
  toEqual: direct,
  toStrictEqual: direct,
  toMatchObject: direct,
  toContainEqual: (received, [expected]) => itemsOf(received).map((item) => [item, expected]),
  toHaveProperty: (received, [path, expected]) => [[follow(received, path), expected]],
  toHaveBeenCalledWith: calls,
  toHaveBeenLastCalledWith: calls,
  toBeCalledWith: calls,
  toHaveBeenNthCalledWith: (spy, args) => calls(spy, args.slice(1)),
};

export const WILDCARD_MESSAGE = 'The received value is a matcher, and so says nothing about itself.';

/** Whether the received value has a matcher where the expected one has none. */
export function meetsWildcard(matcher: string, received: unknown, args: unknown[]): boolean {
  try {
    const pending = COMPARISONS[matcher]?.(received, args) ?? [];
    const seen = new Map<unknown, Set<unknown>>();
    for (let pair = pending.pop(); pair; pair = pending.pop()) {
      const [actual, wanted] = pair;
      if (!isObject(actual) || actual === wanted || seen.get(actual)?.has(wanted)) continue;
      if (isMatcher(actual)) {
        if (isMatcher(wanted)) continue;
        return true;
      }
      seen.set(actual, (seen.get(actual) ?? new Set()).add(wanted));
      for (const inner of partsOf(actual, wanted)) pending.push(inner);
    }
  } catch {
    // The comparison itself will meet the same fault.
  }
  return false;
}

function partsOf(actual: Fields, wanted: unknown): [unknown, unknown][] {
  // As in `expect.objectContaining(sample)`.
  const model = isMatcher(wanted) ? (wanted as Fields).sample : wanted;
  if (!isObject(model) || ArrayBuffer.isView(model)) return [];
  const models = itemsOf(model);
  const items = itemsOf(actual).map((item, index): [unknown, unknown] => [item, models[index] ?? models[0]]);
  const keys = Array.isArray(model) ? [] : Object.keys(model);
  return [...items, ...keys.map((key): [unknown, unknown] => [actual[key], model[key]])];
}

function direct(received: unknown, [expected]: unknown[]): [unknown, unknown][] {
  return [[received, expected]];
}

function calls(spy: unknown, args: unknown[]): [unknown, unknown][] {
  return itemsOf(follow(spy, 'mock.calls')).map((call) => [call, args]);
}

function follow(value: unknown, path: unknown): unknown {
  const keys = Array.isArray(path)
    ? path
    : String(path)
        .split(/[.[\]]+/)
        .filter(Boolean);
  return keys.reduce((holder, key) => (holder as Fields | undefined)?.[key], value);
}

/** Other iterables could be used up. */
function itemsOf(value: unknown): unknown[] {
  const isCollection = /^\[object (Array|Map|Set)\]$/.test(Object.prototype.toString.call(value));
  return isCollection ? [...(value as Iterable<unknown>)] : [];
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

function isMatcher(value: unknown): boolean {
  return isObject(value) && typeof value.asymmetricMatch === 'function';
}
