import type { Passage } from '../../seam/study.js';

const PROMISES_VALUE = /^Returns?:? (?!`?(None|nothing|no)\b)/;
/** A body that only raises or passes leaves the work to a subclass. */
const MAY_GIVE_VALUE = /\breturn\s+\S|\byield\b|\bNotImplemented|^(pass|\.\.\.|raise\b.*)$/;
const DEFAULT = /(?<=by default `)[^`]+/;
const NUMBER_LOOKED_UP = /\.get\(["'](\w+)["'], *(\d[\d.]*)\)/g;

/** A function's documentation, less what its own code plainly contradicts. */
export function withoutContradicted(passages: readonly Passage[], body: readonly string[]): Passage[] {
  const code = body.join('\n');
  const givesNothing = code !== '' && !MAY_GIVE_VALUE.test(code);
  return passages.flatMap((passage) => {
    const { kind, text } = passage;
    if (kind !== 'example' && givesNothing && PROMISES_VALUE.test(text)) return [];
    return kind === 'parameter' ? { kind, text: withActualDefault(text, code) } : passage;
  });
}

/** A route's description gives the default of a query parameter, which its body looks up by name. */
function withActualDefault(entry: string, code: string): string {
  const [, name] = /`(\w+)`/.exec(entry) ?? [];
  const [, , actual] = [...code.matchAll(NUMBER_LOOKED_UP)].find(([, key]) => key === name) ?? [];
  return actual ? entry.replace(DEFAULT, (said) => (Number(said) === Number(actual) ? said : actual)) : entry;
}
