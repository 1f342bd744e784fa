import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { UsageError } from '../../base/errors.js';
import { replaceFile } from '../../base/replace-file.js';
import { inspectTarget } from '../../dataset/files/target-folder.js';
import type { Task } from '../../dataset/schema/task.js';
import { readPredictions } from '../predictions/read.js';
import { type AttemptId, RUN_FILES } from '../run/layout.js';
import { readRunFile, writeRunFile } from '../run/run-file.js';
import { type Prediction, type RunRecord, type RunSettings, runRecordSchema } from '../run/settings.js';

/** A run's `run.json` and `output.jsonl`. Each is written whole after every change, so a kill never leaves half of one. */
export class RunWriter {
  readonly #writes = new PQueue({ concurrency: 1 });

  private constructor(
    private readonly dir: string,
    private readonly record: RunRecord,
    private readonly predictions: Prediction[],
  ) {}

  /** Starts a run, or resumes one that has the same settings. `ids` are those of the whole dataset. */
  static async open(
    dir: string,
    settings: RunSettings,
    tasks: readonly Task[],
    ids: readonly string[],
  ): Promise<RunWriter> {
    const names = await inspectTarget(dir);
    const earlier = await readRunFile(join(dir, RUN_FILES.record), runRecordSchema, 'Choose another --out.');
    if (!earlier && names.length > 0)
      throw new UsageError(`${dir} is not empty, and holds no run. Choose another --out.`);

    const predictions = names.includes(RUN_FILES.predictions)
      ? await readPredictions(join(dir, RUN_FILES.predictions), new Set(ids))
      : [];
    // A run without predictions may start again with other settings, since those may have been wrong.
    const begun = predictions.length > 0 ? earlier : undefined;
    if (begun) checkResumable(dir, begun, settings, tasks);
    const digests = { ...begun?.digests, ...Object.fromEntries(tasks.map(({ id, digest }) => [id, digest])) };
    const isolated = !begun || begun.settings.isolated === true;
    const writer = new RunWriter(
      dir,
      { format: 1, settings: { ...settings, isolated }, digests },
      predictions,
    );
    await writer.#saveRecord();
    return writer;
  }

  get settings(): RunSettings {
    return this.record.settings;
  }

  find({ instance_id, n_attempt }: AttemptId): Prediction | undefined {
    return this.predictions.find(
      (each) => each.instance_id === instance_id && (each.n_attempt ?? 1) === n_attempt,
    );
  }

  markNotIsolated(): Promise<void> {
    this.record.settings.isolated = false;
    return this.#saveRecord();
  }

  add(prediction: Prediction): Promise<void> {
    this.predictions.push(prediction);
    const lines = this.predictions.map((each) => `${JSON.stringify(each)}\n`);
    return this.#writes.add(() => replaceFile(join(this.dir, RUN_FILES.predictions), lines.join('')));
  }

  #saveRecord(): Promise<void> {
    const path = join(this.dir, RUN_FILES.record);
    return this.#writes.add(() => writeRunFile(path, runRecordSchema.parse(this.record)));
  }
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
