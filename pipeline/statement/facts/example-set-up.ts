import { unique } from '../../../base/collections.js';
import { codeBlock, codeSpan, inWords, joinBlocks } from '../../../base/markdown.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { IMPORT, IMPORTED_NAME, ownSetUpFinder } from '../evidence/own-set-up.js';
import type { Draft } from './draft.js';

const READS_ANSWER = /```(http|console)\n[\s\S]*[`( ]answer[.[),]\S/;

/** Moves into each example the set-up that it cannot share. */
export function withOwnSetUp({ graph }: FeatureEvidence, examples: readonly Example[]): Example[] {
  const { showSetUp, codeFence } = graph.codebase.conventions;
  const [ownOf, common] = [ownSetUpFinder(examples), implicitInAll(examples)];
  return examples.map((shared) => {
    const { own, lacked } = ownOf(shared);
    const implicit = (shared.implicit ?? []).filter((name) => !common.includes(name)).map(codeSpan);
    const clauses = [
      lacked.length > 0 && `without the shared ${inWords(lacked.map(startOf).map(codeSpan))}`,
      implicit.length > 0 && `once ${inWords(implicit)} ${implicit.length > 1 ? 'have' : 'has'} run`,
      shared.given,
    ];
    const example = { ...shared, given: clauses.filter(Boolean).join(', and ') || undefined };
    const { steps, after = [], given = '', transcript } = example;
    if (own.length === 0 || !showSetUp) return example;
    // What its lead-in said was done builds on that set-up, so it follows it.
    const [code, condition] = [[...own, ...after], given.replace(/(^|, and )after (`.*|this set-up)$/s, '')];
    const setUp = example.setUp.filter((each) => !own.includes(each));
    const isSession = steps > 0;
    return {
      ...{ ...example, setUp, steps: isSession ? steps + code.length : 0 },
      given: [condition, !isSession && 'after this set-up'].filter(Boolean).join(', and ') || undefined,
      transcript: joinBlocks([
        isSession ? showSetUp(code) : codeBlock(code.join('\n'), codeFence),
        transcript,
      ]),
    };
  });
}

/** Enough to find a statement by. */
function startOf(code: string): string {
  return code.replace(/\((?:[^\n]{40,}|.*\n.*)$/s, '(…)');
}

function implicitInAll(examples: readonly Example[]): string[] {
  return (examples[0]?.implicit ?? []).filter((name) =>
    examples.every(({ implicit }) => implicit?.includes(name)),
  );
}

/** What all examples start from. */
export function setUpFacts({ graph }: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const setUp = sharedSetUp(examples);
  const session = setUp.length > 0 ? graph.codebase.conventions.showSetUp?.(setUp) : undefined;
  const fixtures = unique([
    ...implicitInAll(examples),
    ...examples.flatMap(({ fixtures = [] }) => fixtures),
  ]).map(codeSpan);
  const parts = [fixtures.length > 0 && `the test suite's ${inWords(fixtures)}`, session && 'this'];
  const sentences = [
    examples.some(({ transcript }) => READS_ANSWER.test(transcript)) &&
      'In the examples, `answer` is the result of the latest request or command.',
    parts.some(Boolean) &&
      `Each example starts anew from ${parts.filter(Boolean).join(', and ')}${session ? `:\n\n${session}` : '.'}`,
  ];
  const text = sentences.filter(Boolean).join(' ');
  if (!text) return [];
  return [
    { kind: 'example', text, level: 'fuzzy-3', section: 'behaviour', symbols: [], tests: [], shows: [] },
  ];
}

/** A name may have been imported only for an annotation, and a module only for another test of the file. */
function sharedSetUp(examples: readonly Example[]): string[] {
  const setUp = unique(examples.flatMap(({ setUp }) => setUp));
  const shown = examples.flatMap(({ given = '', transcript }) => [given, transcript]);
  const text = [...shown, ...setUp.filter((code) => !IMPORT.test(code))].join(' ');
  const words = new Set(text.split(/[^\p{L}\d_]+/u));
  return setUp.filter((code) => {
    const [, module = '', top] = /^import ((\w+)\.[\w.]+)$/.exec(code) ?? [];
    if (top) return text.includes(module) || !setUp.includes(`import ${top}`);
    const [, name] = IMPORTED_NAME.exec(code) ?? [];
    return name === undefined || words.has(name);
  });
}
