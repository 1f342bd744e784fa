import { UsageError } from '../../base/errors.js';
import type { EnvironmentRecord } from '../../dataset/schema/environment.js';
import type { BaselineRecord, CandidateRecord } from '../../dataset/schema/repository.js';
import type { Task, TaskFiles } from '../../dataset/schema/task.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import { type Extraction, storeEarly } from '../../dataset/write/store.js';
import { changeDataset } from '../../dataset/write/writer.js';
import type { Project } from '../../extractors/seam/project.js';
import type { Tree } from '../../tree/tree.js';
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
  time?: string;
  environment: EnvironmentRecord;
  signal: AbortSignal | undefined;
  /** Hears how many of the verified tasks the dataset holds. */
  onKept(tasks: number): void;
  warn(message: string): void;
}

/** The files of a repository that no verdict changes. */
export function repositoryOf({
  analysis,
  repo,
  environment,
  day,
  time,
}: Destination): Pick<Extraction, 'repo' | 'source' | 'environment' | 'day' | 'time' | 'blame'> {
  return { repo, source: analysis.source, environment, day, time, blame: analysis.history?.records };
}

/** One attempt at a variant. */
export interface VariantOutcome {
  record: CandidateRecord;
  made?: { files: TaskFiles; project: Project };
}

/** Gives each variant the revision that the dataset keeps for it. */
export async function carryToVariants(
  root: string,
  source: Tree,
  variants: readonly VariantOutcome[],
): ReturnType<typeof carryRevisions> {
  const carried = [];
  for (const { made } of variants)
    if (made)
      carried.push(await carryRevisions(root, { source, project: made.project, tasks: [made.files] }));
  return {
    tasks: carried.flatMap(({ tasks }) => tasks),
    warnings: carried.flatMap(({ warnings }) => warnings),
  };
}

/** Stores each task as soon as it is verified, so that a time-out keeps it. `storeTasks` replaces what it wrote. */
export class EarlyStore {
  readonly #verified: Verified[] = [];
  readonly #flaky = new Set<TestId>();
  /** By id, with the number of flaky tests that were known then. */
  readonly #written = new Map<string, number>();
  #kept = 0;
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

  /** `baseline` is the repository's final one. */
  async addVariant(variant: VariantOutcome, baseline: BaselineRecord): Promise<void> {
    const { analysis, onKept } = this.options;
    this.#writing = this.#writing.then(async () => {
      const carry = (root: string): ReturnType<typeof carryRevisions> =>
        carryToVariants(root, analysis.source, [variant]);
      if (await this.#store({ baseline, candidates: [variant.record] }, carry)) onKept(++this.#kept);
    });
    await this.#writing;
  }

  async #write(): Promise<void> {
    const { analysis, repo, environment, onKept } = this.options;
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
    const tasks = built.map(({ files }) => files);
    const records = {
      baseline,
      candidates: built.map(({ candidate, files }) => verifiedRecord(candidate, files.task)),
      withdrawn: this.ids.filter((id) => !steady.has(id)),
    };
    if (!(await this.#store(records, (root) => carryRevisions(root, { ...analysis, tasks })))) return;
    for (const task of due) this.#written.set(this.#idOf(task), flaky.size);
    this.#kept = steady.size;
    onKept(steady.size);
  }

  /** Says whether the tasks that `carry` gives are now stored. */
  async #store(
    records: Pick<Extraction, 'baseline' | 'candidates' | 'withdrawn'>,
    carry: (root: string) => ReturnType<typeof carryRevisions>,
  ): Promise<boolean> {
    const { analysis, signal } = this.options;
    const repository = repositoryOf(this.options);
    try {
      await changeDataset(analysis.settings.out, signal, async (dataset) => {
        await storeEarly(dataset, { ...repository, ...records, tasks: (await carry(dataset.dir)).tasks });
      });
      return true;
    } catch (error) {
      // The final store mends a damaged file, or reports it.
      if (error instanceof UsageError) return false;
      throw error;
    }
  }

  #idOf(task: Verified): string {
    const { repo, environment } = this.options;
    return identityOf({ repo, environment: environment.settings }, task).id;
  }
}
