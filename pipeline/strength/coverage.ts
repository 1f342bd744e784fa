import type { TestId } from '../../dataset/schema/test-id.js';
import type { Definition } from '../../extractors/seam/codebase.js';
import type { CodeStep } from '../../extractors/seam/mutation.js';
import type { Coverage } from '../../extractors/seam/test-run.js';
import { hasLine } from '../graph/graph.js';

/** A removed definition, at its place in the solved tree. */
export type RemovedCode = Pick<Definition, 'file' | 'kind' | 'lines'>;

/** Tells from the watched run of the solution which tests run which of its steps. */
export class RemovedCoverage {
  readonly #tests: readonly TestId[];
  readonly #coverage: Coverage;
  readonly #functions: readonly RemovedCode[];
  /** Tests that were seen to run nothing. They get at the feature through a cache or a child process. */
  readonly #unseen: ReadonlySet<TestId>;

  constructor(removed: readonly RemovedCode[], tests: readonly TestId[], coverage: Coverage) {
    const seen = new Set<TestId>();
    for (const byLine of coverage.values())
      for (const ranBy of byLine.values()) for (const test of ranBy) seen.add(test);
    this.#tests = tests;
    this.#coverage = coverage;
    this.#functions = removed.filter(({ kind }) => kind === 'function' || kind === 'method');
    this.#unseen = new Set(tests.filter((test) => !seen.has(test)));
  }

  isWatched(file: string, { inFunction, lines: [first] }: CodeStep): boolean {
    return inFunction && contains(this.#functions, file, first);
  }

  /** Whether a graded test or an import ran it. */
  isCovered(file: string, step: CodeStep): boolean {
    return this.#runs(file, step).some(
      (ranBy) => ranBy.size === 0 || this.#tests.some((test) => ranBy.has(test)),
    );
  }

  testsOf(file: string, step: CodeStep): readonly TestId[] {
    const runs = this.#runs(file, step);
    // Any test may see what an import did.
    if (!this.isWatched(file, step) || runs.some(({ size }) => size === 0)) return this.#tests;
    return this.#tests.filter((test) => this.#unseen.has(test) || runs.some((ranBy) => ranBy.has(test)));
  }

  #runs(file: string, { lines: [first, last] }: CodeStep): ReadonlySet<TestId>[] {
    const byLine = this.#coverage.get(file);
    return Array.from({ length: last - first + 1 }, (_, offset) => byLine?.get(first + offset) ?? []).flat();
  }
}

export function contains(code: readonly RemovedCode[], file: string, line: number): boolean {
  return code.some((each) => each.file === file && hasLine(each, line));
}
