import { compareText } from '../../base/collections.js';
import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { MutatedTree, MutationResult, Mutator } from '../../extractors/seam/mutation.js';
import type { TestRun, TimeLimits } from '../../extractors/seam/test-run.js';
import { editsBetween } from '../../tree/tree.js';
import type { RemovedCoverage } from './coverage.js';
import type { Mutant } from './sample.js';

/** A test hangs when it computes for this long, plus a multiple of the slowest test's time. */
const LEAST_PROCESSOR_SECONDS = 1;
const SLOWDOWN = 10;

/** A task, and the means to run its tests. */
export interface Examiner {
  mutator: Mutator;
  limits: TimeLimits;
  trees: Pick<TaskTrees, 'withTests' | 'solved'>;
  /** The graded hidden tests. */
  tests: readonly TestId[];
  /** Their run on the solved tree, with the removed functions watched. */
  gold: Pick<TestRun, 'coverage' | 'results'>;
}

type Judged<T> = T & MutationResult;

export interface MutantResults {
  mutants: Judged<Mutant>[];
  partial: Judged<{ file: string }>[];
  logs: Record<string, string>;
}

/** Gives only the variants that count. The log has them all. */
export async function judge(
  examiner: Examiner,
  drawn: readonly Mutant[],
  reach: RemovedCoverage,
): Promise<MutantResults> {
  const { mutator, trees, tests, limits, gold } = examiner;
  const shares = [...editsBetween(trees.solved, trees.withTests)]
    .filter(([file]) => trees.solved.get(file)?.bytes.length !== 0)
    .sort(([a], [b]) => compareText(a, b));
  // Without its only file the solution is the workspace, which the gates have tried.
  const omissions = shares.length > 1 ? shares : [];
  const mutated: MutatedTree[] = [
    ...drawn.map(({ file, step, apply }) => ({
      edits: new Map([[file, apply()]]),
      reaching: reach.testsOf(file, step),
    })),
    ...omissions.map((omission) => ({ edits: new Map([omission]), reaching: tests })),
  ];

  const started = performance.now();
  const slowest = tests.reduce((most, test) => Math.max(most, gold.results.get(test)?.seconds ?? 0), 0);
  const processorSeconds = LEAST_PROCESSOR_SECONDS + SLOWDOWN * slowest;
  const request = { mutants: mutated, tests, limits, processorSeconds };
  const { results, log } = await mutator.run(trees.solved, request);
  const at = (index: number): MutationResult => results[index] ?? { status: 'unknown', seconds: 0 };
  const mutants = drawn.map((mutant, index) => ({ ...mutant, ...at(index) }));
  const partial = omissions.map(([file], index) => ({ file, ...at(drawn.length + index) }));

  const lines = [
    ...mutants.map((each) => logLine(each, `${each.kind} ${each.file}:${each.line}`)),
    ...partial.map((each) => logLine(each, `without ${each.file}`)),
    logLine(
      { status: 'total', seconds: (performance.now() - started) / 1000 },
      'with the start of the runner',
    ),
  ];
  return {
    mutants: mutants.filter(counts),
    partial: partial.filter(counts),
    logs: { 'strength.log': [...lines, log].join('\n') },
  };
}

function logLine({ status, seconds }: { status: string; seconds: number }, what: string): string {
  return `${status.padEnd(7)} ${seconds.toFixed(3)} s  ${what}`;
}

function counts({ status }: MutationResult): boolean {
  return status !== 'invalid' && status !== 'unknown';
}
