import { compareText, unique } from '../../base/collections.js';
import { rank } from '../../dataset/splits/rank.js';
import type { CodeStep, Mutation, Mutator } from '../../extractors/seam/mutation.js';
import type { Tree } from '../../tree/tree.js';
import { contains, type RemovedCode } from './coverage.js';

export type Mutant = Mutation & { file: string };

/** What lies in the removed code, in source order. */
export interface Material {
  steps: { file: string; step: CodeStep }[];
  mutants: Mutant[];
}

export function readMaterial(mutator: Mutator, solved: Tree, removed: readonly RemovedCode[]): Material {
  const material: Material = { steps: [], mutants: [] };
  for (const file of unique(removed.map((each) => each.file)).sort(compareText)) {
    const content = solved.get(file);
    if (!content) continue;
    const inFile = removed.filter((each) => each.file === file);
    const isRemoved = ({ lines: [first] }: CodeStep): boolean => contains(inFile, file, first);
    const { steps, mutations } = mutator.read(content, file);
    for (const step of steps) if (isRemoved(step)) material.steps.push({ file, step });
    for (const mutation of mutations)
      if (isRemoved(mutation.step)) material.mutants.push({ ...mutation, file });
  }
  return material;
}

/** Every mutant has the same chance, and a larger draw holds a smaller one. The order is kept. */
export function drawMutants(mutants: readonly Mutant[], count: number, seed: number): Mutant[] {
  const ranked = mutants
    .map((mutant, index) => ({ mutant, rank: rank(seed, `${mutant.file}\0${index}`) }))
    .sort((a, b) => a.rank - b.rank);
  const drawn = new Set(ranked.slice(0, count).map(({ mutant }) => mutant));
  return mutants.filter((mutant) => drawn.has(mutant));
}
