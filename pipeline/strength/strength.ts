import type { Strength } from '../../dataset/schema/task.js';
import type { MutationResult } from '../../extractors/seam/mutation.js';
import { diffTrees } from '../../tree/patch.js';
import { applyEdits, type Tree } from '../../tree/tree.js';
import { type RemovedCode, RemovedCoverage } from './coverage.js';
import { type Examiner, judge } from './judge.js';
import { drawMutants, type Mutant, readMaterial } from './sample.js';

/** Tests that miss more than half of the mutants are weak. Fewer mutants than this show nothing. */
const WEAK_BELOW = 0.5;
const FEWEST_MUTANTS = 5;

export interface StrengthInput extends Omit<Examiner, 'mutator'> {
  /** None where the language has no mutants. */
  mutator: Examiner['mutator'] | undefined;
  removed: readonly RemovedCode[];
  /** How many to draw. */
  mutants: number;
  seed: number;
}

export interface MeasuredStrength {
  /** Null where no mutant was asked for, or none could be judged. */
  strength: Strength | null;
  flags: 'weak-tests'[];
  logs: Record<string, string>;
}

/** Tries wrong solutions on the hidden tests: mutants of the reference, and the reference less one file. */
export async function measureStrength(input: StrengthInput): Promise<MeasuredStrength> {
  const { mutator } = input;
  if (input.mutants === 0 || !mutator) return { strength: null, flags: [], logs: {} };
  const { solved } = input.trees;
  const removed = input.removed.filter(({ kind }) => kind !== 'script');
  const material = readMaterial(mutator, solved, removed);
  const reach = new RemovedCoverage(removed, input.tests, input.gold.coverage);
  const drawn = drawMutants(material.mutants, input.mutants, input.seed);
  const { mutants, partial, logs } = await judge({ ...input, mutator }, drawn, reach);
  if (mutants.length === 0) return { strength: null, flags: [], logs };

  const survivors = mutants.filter(survives);
  const killed = mutants.length - survivors.length;
  const watched = material.steps.filter(({ file, step }) => reach.isWatched(file, step));
  const covered = watched.filter(({ file, step }) => reach.isCovered(file, step));
  const strength: Strength = {
    mutants: mutants.length,
    killed,
    score: share(killed, mutants.length),
    line_coverage: share(covered.length, watched.length),
    survivors: await describeSurvivors(survivors, solved),
    partial: { solutions: partial.length, survivors: partial.filter(survives).map(({ file }) => file) },
  };
  const isWeak = strength.mutants >= FEWEST_MUTANTS && strength.score < WEAK_BELOW;
  return { strength, flags: isWeak ? ['weak-tests'] : [], logs };
}

async function describeSurvivors(survivors: readonly Mutant[], solved: Tree): Promise<Strength['survivors']> {
  const described: Strength['survivors'] = [];
  for (const { file, line, kind, apply } of survivors) {
    const diff = await diffTrees(solved, applyEdits(solved, new Map([[file, apply()]])));
    described.push({ file, line, kind, diff: diff.toString() });
  }
  return described;
}

function survives({ status }: MutationResult): boolean {
  return status === 'passed';
}

function share(part: number, whole: number): number {
  return whole === 0 ? 1 : Math.round((1000 * part) / whole) / 1000;
}
