/** Adds values to the set kept under a key. */
export function addTo<K, V>(map: Map<K, Set<V>>, key: K, values: Iterable<V>): void {
  const set = map.get(key) ?? new Set();
  for (const value of values) set.add(value);
  map.set(key, set);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, [V, ...V[]]> {
  const groups = new Map<K, [V, ...V[]]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

export function unique<V>(values: Iterable<V>): V[] {
  return [...new Set(values)];
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function isSubset<V>(values: Iterable<V>, of: ReadonlySet<V>): boolean {
  for (const value of values) if (!of.has(value)) return false;
  return true;
}

/** The starts, and all that can be reached from them. */
export function closure<V>(starts: Iterable<V>, next: (value: V) => Iterable<V>): Set<V> {
  const reached = new Set(starts);
  for (const value of reached) for (const neighbour of next(value)) reached.add(neighbour);
  return reached;
}

/** Orders text the same way in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** For a key that must be there. */
export function lookUp<K, V>(map: ReadonlyMap<K, V>, key: K): V {
  const value = map.get(key);
  if (value === undefined) throw new Error(`Nothing is known of ${String(key)}`);
  return value;
}

/** The key that most items have, and those items. In a tie, it is the one that comes first. */
export function largestGroup<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): [Key, T[]] | undefined {
  return [...groupBy(items, keyOf)].sort(([, a], [, b]) => b.length - a.length)[0];
}
