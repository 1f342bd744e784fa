const MAX_DEPTH = 3;
const GAP = '…';

/** The keys of some JSON texts, with `…` for each value that `isFixed` refuses. None unless the first is JSON. */
export function shapeOfJson(
  texts: readonly string[],
  isFixed: (value: string) => boolean,
): string | undefined {
  const values = texts.map(parse).filter((value) => typeof value === 'object' && value !== null);
  return values.length > 0 ? shape(values, isFixed, 0) : undefined;
}

function shape(values: readonly unknown[], isFixed: (value: string) => boolean, depth: number): string {
  const [first] = values.filter((value) => value !== null);
  if (typeof first === 'string')
    return values.every((value) => value === first) && isFixed(first) ? JSON.stringify(first) : GAP;
  if (typeof first !== 'object' || depth >= MAX_DEPTH) return GAP;
  if (Array.isArray(first)) return `[${shape(values.filter(Array.isArray).flat(), isFixed, depth + 1)}]`;
  const objects = values
    .filter((value) => typeof value === 'object' && value !== null)
    .map((value) => new Map(Object.entries(value)));
  const keys = [...new Set(objects.flatMap((object) => [...object.keys()]))];
  const under = (key: string): unknown[] =>
    objects.flatMap((object) => (object.has(key) ? [object.get(key)] : []));
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${shape(under(key), isFixed, depth + 1)}`).join(', ')}}`;
}

function parse(text: string): unknown {
  try {
    // A number that differed between two runs has left a bare gap.
    return JSON.parse(text.replace(/(?<=[:,[]\s*)…(?=\s*[,\]}])/g, 'null'));
  } catch {
    return undefined;
  }
}
