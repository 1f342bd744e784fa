import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { sum } from '../../base/collections.js';
import { MachineError, UsageError } from '../../base/errors.js';
import { holding } from '../../base/lock.js';
import { replaceFile } from '../../base/replace-file.js';
import { excess } from '../../base/size-limits.js';
import { inspectTarget } from '../../dataset/files/target-folder.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import { readPredictions } from '../predictions/read.js';
import { type AttemptId, RUN_FILES } from '../run/layout.js';
import { readRunFile, writeRunFile } from '../run/run-file.js';
import { type Prediction, type RunRecord, type RunSettings, runRecordSchema } from '../run/settings.js';
import type { AttemptFailure } from './failure.js';

const LOCK = '.infer-lock.';

interface RunRequest {
  settings: RunSettings;
  tasks: readonly Task[];
  /** For each task. */
  attempts: number;
}

/** Waits for any other run in the folder. The lock lies in it, so it holds under every name and for every cache. */
export async function withRunFolder<T>(
  dir: string,
  { signal, warn }: { signal: AbortSignal | undefined; warn(message: string): void },
  work: () => Promise<T>,
): Promise<T> {
  if ((await inspectTarget(dir)).some((name) => name.startsWith(LOCK)))
    warn(`Another run has locked ${dir}. This one starts once that has ended.`);
  return holding({ folder: dir, prefix: LOCK }, signal, work);
}

/** A run's `run.json` and `output.jsonl`. Each is written whole after every change, so a kill never leaves half of one. */
export class RunWriter {
  readonly #writes = new PQueue({ concurrency: 1 });
  readonly #predictions: Map<string, Prediction>;
  #lines: Buffer[];

  private constructor(
    private readonly dir: string,
    private readonly record: RunRecord,
    predictions: readonly Prediction[],
  ) {
    this.#predictions = new Map(predictions.map((prediction) => [keyOf(prediction), prediction]));
    this.#lines = predictions.map(lineOf);
  }

  /** Starts a run, or resumes one that has the same settings. It records every attempt that is asked for. */
  static async open(dir: string, dataset: Dataset, request: RunRequest): Promise<RunWriter> {
    const { settings, tasks, attempts } = request;
    const names = (await inspectTarget(dir)).filter((name) => !name.startsWith(LOCK));
    const earlier = await readRunFile(join(dir, RUN_FILES.record), runRecordSchema, 'Choose another --out.');
    if (!earlier && names.length > 0)
      throw new UsageError(`${dir} is not empty, and holds no run. Choose another --out.`);

    const predictions = names.includes(RUN_FILES.predictions)
      ? await readPredictions(join(dir, RUN_FILES.predictions), new Set(await dataset.ids()))
      : [];
    // A run without predictions may start again with other settings, since those may have been wrong.
    const begun = predictions.length > 0 ? earlier : undefined;
    if (begun) checkResumable(dir, begun, settings, tasks);
    const record: RunRecord = {
      format: 1,
      settings: { ...settings, isolated: !begun || begun.settings.isolated === true },
      dataset: dataset.dir,
      digests: { ...begun?.digests, ...Object.fromEntries(tasks.map(({ id, digest }) => [id, digest])) },
      attempts: {
        ...begun?.attempts,
        ...Object.fromEntries(tasks.map(({ id }) => [id, Math.max(attempts, begun?.attempts?.[id] ?? 1)])),
      },
      errors: begun?.errors ?? [],
    };
    const writer = new RunWriter(dir, record, predictions);
    await writer.#saveRecord();
    return writer;
  }

  get settings(): RunSettings {
    return this.record.settings;
  }

  find(attempt: AttemptId): Prediction | undefined {
    return this.#predictions.get(keyOf(attempt));
  }

  markNotIsolated(): Promise<void> {
    this.record.settings.isolated = false;
    return this.#saveRecord();
  }

  /** Refuses a prediction with which the file could not be read again. */
  async add(prediction: Prediction): Promise<void> {
    await this.#writes.add(async () => {
      const path = join(this.dir, RUN_FILES.predictions);
      const lines = [...this.#lines, lineOf(prediction)];
      const problem = excess(sum(lines.map(({ length }) => length)), 'predictions');
      if (problem)
        throw new MachineError(`With this attempt, ${path} ${problem}. Give the other tasks another --out.`);
      await replaceFile(path, Buffer.concat(lines));
      this.#lines = lines;
      this.#predictions.set(keyOf(prediction), prediction);
    });
    if (this.#forgetError(prediction)) await this.#saveRecord();
  }

  /** An attempt that the agent gave up on needs no entry: it was asked for, and has no prediction. */
  fail(attempt: AttemptId, { blame, reason }: AttemptFailure): Promise<void> {
    this.#forgetError(attempt);
    if (blame !== 'agent') this.record.errors?.push({ ...attempt, reason });
    return this.#saveRecord();
  }

  #forgetError(attempt: Attempted): boolean {
    const { errors = [] } = this.record;
    this.record.errors = errors.filter((error) => keyOf(error) !== keyOf(attempt));
    return this.record.errors.length < errors.length;
  }

  #saveRecord(): Promise<void> {
    const path = join(this.dir, RUN_FILES.record);
    return this.#writes.add(() => writeRunFile(path, runRecordSchema.parse(this.record)));
  }
}

type Attempted = { instance_id: string; n_attempt?: number | null };

function keyOf({ instance_id, n_attempt }: Attempted): string {
  return `${instance_id} ${n_attempt ?? 1}`;
}

function lineOf(prediction: Prediction): Buffer {
  return Buffer.from(`${JSON.stringify(prediction)}\n`);
}

function checkResumable(
  dir: string,
  earlier: RunRecord,
  settings: RunSettings,
  tasks: readonly Task[],
): void {
  const key = Object.keys(settings).find(
    (key) => key !== 'isolated' && !isDeepStrictEqual(earlier.settings[key], settings[key]),
  );
  if (key) {
    const [was, is] = [earlier.settings[key], settings[key]].map((value) => JSON.stringify(value ?? null));
    throw new UsageError(`${dir} holds a run whose ${key} is ${was}, not ${is}. Choose another --out.`);
  }
  const changed = tasks.find(({ id, digest }) => (earlier.digests[id] ?? digest) !== digest);
  if (changed)
    throw new UsageError(`${changed.id} has changed since the run in ${dir} began. Choose another --out.`);
}
