import { z } from 'zod';
import { SPEC_LEVELS } from './spec-level.js';

export { SPEC_LEVELS };

/** The heading of the part of a statement that holds the signatures, and nothing else. */
export const INTERFACE_HEADING = '## Interface';

export const factKindSchema = z.enum([
  /** What is wanted, in a sentence. */
  'purpose',
  /** Where a name lives, and from where it can be imported. */
  'location',
  /** A definition's header or a constant's assignment, as code. */
  'signature',
  /** A paragraph on what a definition does. */
  'behaviour',
  'parameter',
  'returns',
  /** An exception: its type, its text and what triggers it. */
  'error',
  /** An exact text or number that the code produces or looks for. */
  'literal',
  /** How code that stays uses the feature. */
  'caller',
  /** A call and its result, recorded from the real code. */
  'example',
]);

/** An entry of `facts.json`: one small thing that a statement may say. */
export const factSchema = z.looseObject({
  id: z.string(),
  kind: factKindSchema,
  /** Markdown that stands on its own, so that the oracle can quote it. */
  text: z.string(),
  /** The vaguest statement that has it. */
  level: z.enum(SPEC_LEVELS),
  /** The qualified names that it is about. */
  symbols: z.array(z.string()),
  /** The hidden tests that depend on it. */
  tests: z.array(z.string()),
  /** A page of the workspace that gives it too, so that it counts as stated at every level. */
  documented: z.string().optional(),
  /** It was recorded from its `tests`, which `sample.patch` brings. */
  sample: z.literal(true).optional(),
});

export type SpecLevel = (typeof SPEC_LEVELS)[number];
export type Fact = z.infer<typeof factSchema>;

export function isStatedAt(fact: Pick<Fact, 'level' | 'documented'>, level: SpecLevel): boolean {
  return fact.documented !== undefined || SPEC_LEVELS.indexOf(fact.level) <= SPEC_LEVELS.indexOf(level);
}

/** The share that each level states of the facts on which hidden tests depend. Each unstated branch counts as one that none states. */
export function specCoverage(facts: readonly Fact[], unstated = 0): Record<string, number> {
  const needed = facts.filter(({ tests }) => tests.length > 0);
  const total = needed.length + unstated;
  const shareAt = (level: SpecLevel): number =>
    total > 0 ? needed.filter((fact) => isStatedAt(fact, level)).length / total : 1;
  return Object.fromEntries(SPEC_LEVELS.map((level) => [level, Number(shareAt(level).toFixed(3))]));
}
