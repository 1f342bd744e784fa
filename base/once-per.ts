/** Computes a value once for each key. That of an object is kept only for as long as the object lives. */
export function oncePer<Key = void, Value = unknown>(compute: (key: Key) => Value): (key: Key) => Value {
  const [ofObjects, ofOthers] = [new WeakMap<object, Value>(), new Map<unknown, Value>()];
  return (key) => {
    const known = (typeof key === 'object' ? ofObjects : ofOthers) as Map<Key, Value>;
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
