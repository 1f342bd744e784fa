import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords, joinBlocks } from '../../../base/markdown.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';

const DEFINITION = /^(?:>>> )?(?:(?:class|def|async def) (\w+)|([\w.]+) = )/gm;
const IMPORT = /^(import|from) |\brequire\(/;
const IMPORTED_NAME = /^from \S+ import (\w+)$/;

/** A definition is easier to read in its example if only that needs it, and must stand there if its name has several. */
export function withOwnSetUp({ graph }: FeatureEvidence, examples: readonly Example[]): Example[] {
  const all = examples.flatMap(({ setUp }) => setUp);
  const uses = groupBy(all, (code) => code);
  const defined = [
    ...[...uses.keys(), ...examples.map(({ transcript }) => transcript)].flatMap(namesDefinedIn),
    ...unique(examples.flatMap(({ fixtures = [] }) => fixtures)),
  ];
  const isOwn = (code: string): boolean =>
    IMPORT.test(code)
      ? [...uses.keys()].some((other) => clashes(code, other))
      : uses.get(code)?.length === 1 ||
        namesDefinedIn(code).some((name) => defined.indexOf(name) !== defined.lastIndexOf(name));
  return examples.map((example) => {
    // One may build on another.
    const own = example.setUp.filter((code, place) =>
      example.setUp
        .slice(0, place + 1)
        .some(
          (each) =>
            isOwn(each) && (each === code || namesDefinedIn(each).some((name) => code.includes(name))),
        ),
    );
    const session = own.length > 0 && graph.codebase.conventions.showSetUp?.(own);
    if (!session) return example;
    return {
      ...example,
      setUp: example.setUp.filter((code) => !own.includes(code)),
      steps: example.steps + own.length,
      transcript: joinBlocks([session, example.transcript]),
    };
  });
}

/** As `import time` and `from datetime import time` do. A package and its module offer the same thing. */
function clashes(one: string, other: string): boolean {
  const [a, b] = [one, other].map((code) => /^(?:from (\w+)\S* )?import (\w+)$/.exec(code));
  return Boolean(a && b && a[2] === b[2] && a[1] !== b[1]);
}

function namesDefinedIn(code: string): string[] {
  return [...code.matchAll(DEFINITION)].flatMap(([, declared, assigned]) => declared ?? assigned ?? []);
}

/** What all examples start from. */
export function setUpFacts({ graph }: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const setUp = sharedSetUp(examples);
  const session = setUp.length > 0 ? graph.codebase.conventions.showSetUp?.(setUp) : undefined;
  const fixtures = unique(examples.flatMap(({ fixtures = [] }) => fixtures)).map(codeSpan);
  const parts = [fixtures.length > 0 && `the test suite's ${inWords(fixtures)}`, session && 'this'];
  if (!parts.some(Boolean)) return [];
  const text = `Each example starts from ${parts.filter(Boolean).join(', and ')}${session ? `:\n\n${session}` : '.'}`;
  return [
    { kind: 'example', text, level: 'fuzzy-3', section: 'behaviour', symbols: [], tests: [], shows: [] },
  ];
}

/** A name may have been imported only for an annotation, which examples leave out. */
function sharedSetUp(examples: readonly Example[]): string[] {
  const setUp = unique(examples.flatMap(({ setUp }) => setUp));
  const shown = examples.flatMap(({ given = '', transcript }) => [given, transcript]);
  const words = new Set(
    [...shown, ...setUp.filter((code) => !IMPORT.test(code))].join(' ').split(/[^\p{L}\d_]+/u),
  );
  return setUp.filter((code) => {
    const [, name] = IMPORTED_NAME.exec(code) ?? [];
    return name === undefined || words.has(name);
  });
}
