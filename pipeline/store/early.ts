import { UsageError } from '../../base/errors.js';
import type { EnvironmentRecord } from '../../dataset/schema/environment.js';
import type { Task } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { storeEarly } from '../../dataset/write/store.js';
import { changeDataset } from '../../dataset/write/writer.js';
import type { Analysis } from '../analyse/analysis.js';
import { carryRevisions } from '../revise/carry.js';
import { dropFlaky } from '../verify/drop-flaky.js';
import type { Verified } from '../verify/run-gates.js';
import type { Verdict } from '../verify/verify.js';
import { verifiedRecord } from './candidates.js';
import { assembleTask, identityOf } from './task.js';

/** A repository whose tasks are being stored. */
export interface Destination {
  analysis: Analysis;
  repo: Task['repo'];
  day?: string;
  environment: EnvironmentRecord;
  signal: AbortSignal | undefined;
  /** Hears how many of the verified tasks the dataset holds. */
  onKept(tasks: number): void;
  warn(message: string): void;
}

/** Stores each task as soon as it is verified, so that a time-out keeps it. `storeTasks` replaces what it wrote. */
export class EarlyStore {
  readonly #verified: Verified[] = [];
  readonly #flaky = new Set<TestId>();
  /** By id, with the number of flaky tests that were known then. */
  readonly #written = new Map<string, number>();
  #writing: Promise<void> = Promise.resolve();

  constructor(readonly options: Destination) {}

  /** Of every task that was verified, whether or not it stays. */
  get ids(): string[] {
    return this.#verified.map((task) => this.#idOf(task));
  }

  readonly add = async (verdict: Verdict): Promise<void> => {
    if (verdict.outcome.status === 'verified') this.#verified.push(verdict.outcome);
    for (const test of verdict.flaky) this.#flaky.add(test);
    this.#writing = this.#writing.then(() => this.#write());
    await this.#writing;
  };

  async #write(): Promise<void> {
    const { analysis, repo, environment, signal, onKept } = this.options;
    const flaky = new Set(this.#flaky);
    const isDue = (task: Verified): boolean => this.#written.get(this.#idOf(task)) !== flaky.size;
    const due = this.#verified.filter(isDue);
    if (due.length === 0) return;

    const atLevel = (level: Task['level']): Verified[] =>
      this.#verified.filter((task) => task.level === level);
    const verdicts = { verified: atLevel(1), refused: [], flaky };
    const { verified, record: baseline } = dropFlaky(verdicts, analysis.baseline, analysis.settings.minTests);
    const steady = new Map([...verified, ...atLevel(2)].map((task) => [this.#idOf(task), task]));
    const origin = { repo, environment: environment.settings };
    const built = [...steady.values()]
      .filter(isDue)
      .map((each) => ({ ...each, files: assembleTask(origin, each) }));
    const extraction = {
      ...{ repo, source: analysis.source, environment, baseline },
      day: this.options.day,
      blame: analysis.history?.records,
      tasks: built.map(({ files }) => files),
      candidates: built.map(({ candidate, files }) => verifiedRecord(candidate, files.task)),
      withdrawn: this.ids.filter((id) => !steady.has(id)),
    };
    try {
      await changeDataset(analysis.settings.out, signal, async (dataset) => {
        const { tasks } = await carryRevisions(dataset.dir, { ...analysis, tasks: extraction.tasks });
        await storeEarly(dataset, { ...extraction, tasks });
      });
    } catch (error) {
      // The final store mends a damaged file, or reports it.
      if (error instanceof UsageError) return;
      throw error;
    }
    for (const task of due) this.#written.set(this.#idOf(task), flaky.size);
    onKept(steady.size);
  }

  #idOf(task: Verified): string {
    const { repo, environment } = this.options;
    return identityOf({ repo, environment: environment.settings }, task).id;
  }
}
