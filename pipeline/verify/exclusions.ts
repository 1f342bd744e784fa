import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { StubRuns } from '../gates/stub.js';

/** The hidden tests of one cut that are not graded, each with the reason. */
export class Exclusions {
  readonly #reasons = new Map<TestId, string>();

  constructor(
    private readonly hidden: readonly TestId[],
    private readonly stubs: Pick<StubRuns, 'areEnough'>,
  ) {}

  get graded(): TestId[] {
    return this.keptOf(this.hidden);
  }

  keptOf(tests: readonly TestId[]): TestId[] {
    return tests.filter((test) => !this.#reasons.has(test));
  }

  get entries(): Task['excluded'] {
    return [...this.#reasons].map(([test, reason]) => ({ test, reason }));
  }

  add(tests: Iterable<TestId>, reason: string): void {
    for (const test of tests) if (!this.#reasons.has(test)) this.#reasons.set(test, reason);
  }

  /** Whether enough graded tests would still catch the stubs without these. */
  leaveEnough(without: readonly TestId[] = []): Promise<boolean> {
    const gone = new Set([...this.#reasons.keys(), ...without]);
    return this.stubs.areEnough((test) => !gone.has(test));
  }

  /** The same, and whether these are one test, or at most a share of the graded tests. */
  async canSpare(tests: readonly TestId[], share: number): Promise<boolean> {
    const isFew = tests.length <= share * this.graded.length || tests.length === 1;
    return isFew && this.leaveEnough(tests);
  }
}
