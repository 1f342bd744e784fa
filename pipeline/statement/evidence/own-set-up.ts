import { closure, groupBy, unique } from '../../../base/collections.js';
import type { Example } from '../../../extractors/seam/observation.js';

export const IMPORT = /^(import|from) |\brequire\(/;
export const IMPORTED_NAME = /^from \S+ import (\w+)$/;
/** A name, or the path of a route. */
const DEFINITION = /^(?:(?:class|def|async def) (\w+)|([\w.]+(?:, \w+)*) = |@[\w.]+\('(\/[^']*)')/gm;
const ONLY_DEFINES =
  /^(@|(export )?(async )?(def|class|function|const|let|var|type|interface|enum|abstract)\b|[\w, ]+(: [^=\n]+)? = (?!.*\.start\(\)$))/;
const PATCHES = /^(monkeypatch|mocker)\.|\.(start|enable)\(\)$/;

type Started = Pick<Example, 'setUp' | 'fixtures' | 'lines'>;

export interface OwnSetUp {
  own: string[];
  /** The shared statements that change files or the process, and that this example does not start from. */
  lacked: string[];
}

/**
 * Finds the statements of an example's set-up that must stand in the example itself. The rest is shared, so every example
 * has to be true after all of it. What only one needs is easier to read there too.
 */
export function ownSetUpFinder(examples: readonly Started[]): (example: Started) => OwnSetUp {
  const all = groupBy(
    examples.flatMap(({ setUp }) => setUp),
    (code) => code,
  );
  const byUse = [...all].sort(([, a], [, b]) => b.length - a.length).map(([code]) => code);
  const fixtures = examples.flatMap(({ fixtures = [] }) => fixtures);
  const imported = byUse.flatMap((code) => IMPORTED_NAME.exec(code)?.[1] ?? []);
  const variables = new Set([...fixtures, ...byUse.flatMap(namesDefinedIn)]);
  const variablesIn = (code: string): string[] => wordsIn(code).filter((word) => variables.has(word));
  const sourcesOf = (name: string): string[] =>
    byUse.filter((code) => namesDefinedIn(code).includes(name)).flatMap(variablesIn);
  /** What a statement such as `shelf.add(3)` may change. Empty if that may be anything. */
  function changedBy(code: string): string[] {
    const names = isEffect(code) ? [...closure(variablesIn(code), sourcesOf)] : [];
    return PATCHES.test(code) ? [] : names;
  }
  /** Whether an example lacks an effect, and has something that it changes, or else runs code that it was made for. */
  function isDisturbed({ setUp, fixtures = [], lines }: Started, effect: string): boolean {
    const [changed, had] = [changedBy(effect), [...fixtures, ...setUp.flatMap(namesDefinedIn)]];
    if (setUp.includes(effect)) return false;
    if (changed.length > 0) return changed.some((name) => had.includes(name));
    return examples.some(
      (other) => other.setUp.includes(effect) && other.lines.some((line) => lines.includes(line)),
    );
  }
  /** Where a name has several definitions, the examples share the commonest. */
  function isOutdone(code: string): boolean {
    const taken = [...fixtures, ...imported, ...byUse.slice(0, byUse.indexOf(code)).flatMap(namesDefinedIn)];
    return namesDefinedIn(code).some((name) => taken.includes(name));
  }
  function isNeverShared(code: string): boolean {
    if (IMPORT.test(code)) return byUse.some((other) => clashes(code, other));
    const users = all.get(code)?.length ?? 0;
    if (!isEffect(code)) return users === 1 || isOutdone(code);
    return users === 1 || users <= examples.filter((example) => isDisturbed(example, code)).length;
  }
  const sharedEffects = byUse.filter((code) => isEffect(code) && !isNeverShared(code));

  return (example) => {
    // A variable can be made anew, and what a fixture stands for cannot.
    const isLasting = (code: string): boolean =>
      changedBy(code).length === 0 || changedBy(code).some((name) => fixtures.includes(name));
    const disturbing = sharedEffects.filter((code) => isDisturbed(example, code));
    const spoilt = disturbing.filter((code) => !isLasting(code)).flatMap(changedBy);
    const [own, changed]: [string[], string[]] = [[], []];
    for (const code of example.setUp) {
      const isSpoilt = namesDefinedIn(code).some((name) => spoilt.includes(name));
      const buildsOnOwn = wordsIn(code).some((name) => changed.includes(name));
      if (isNeverShared(code) || (!IMPORT.test(code) && (isSpoilt || buildsOnOwn))) {
        own.push(code);
        changed.push(
          ...namesDefinedIn(code),
          ...changedBy(code),
          ...(IMPORTED_NAME.exec(code)?.slice(1) ?? []),
        );
      }
    }
    return { own, lacked: disturbing.filter(isLasting) };
  };
}

function isEffect(code: string): boolean {
  return !IMPORT.test(code) && !ONLY_DEFINES.test(code);
}

/** As `import time` and `from datetime import time` do. A package and its module offer the same thing. */
function clashes(one: string, other: string): boolean {
  const [a, b] = [one, other].map((code) => /^(?:from (\w+)\S* )?import (\w+)$/.exec(code));
  return Boolean(a && b && a[2] === b[2] && a[1] !== b[1]);
}

function namesDefinedIn(code: string): string[] {
  return [...code.matchAll(DEFINITION)].flatMap(
    ([, declared, assigned, route]) => declared ?? assigned?.split(', ') ?? route ?? [],
  );
}

function wordsIn(code: string): string[] {
  return unique(code.match(/[\p{L}\d_]+/gu) ?? []);
}
