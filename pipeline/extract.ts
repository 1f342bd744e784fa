import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { refreshSplits } from '../dataset/splits/splits.js';
import { checkOutput, createDataset, type DatasetWriter } from '../dataset/writer.js';
import { FeatcarveError, UsageError } from '../errors.js';
import { allEnded, reporterFor, withContext } from './context.js';
import type { ExtractOptions, ExtractResult, RepositoryResult } from './options.js';
import { readTarget, type Target } from './prepare.js';
import { extractRepository } from './repository.js';
import { readSettings } from './settings.js';

/** Builds verified tasks from repositories. One that fails is reported, and the others are still done. */
export async function extract(options: ExtractOptions): Promise<ExtractResult> {
  const settings = readSettings(options);
  const targets = withoutRepeats(settings.repos.map(readTarget));
  const existing = await checkOutput(settings.out);
  const stored = settings.update ? undefined : existing;

  // Started by the first result, so that a run which fails early leaves no empty dataset.
  let writer: Promise<DatasetWriter> | undefined;
  const output = (): Promise<DatasetWriter> => (writer ??= createDataset(settings.out));

  const repositories = await withContext(options, (context) => {
    async function extractOne(target: Target): Promise<RepositoryResult> {
      options.signal?.throwIfAborted();
      const repo = target.address.name;
      const started = performance.now();
      try {
        const done = await extractRepository(
          { context, target, stored, report: reporterFor(repo, options) },
          settings,
          output,
        );
        return { status: 'done', repo, ...done, seconds: (performance.now() - started) / 1000 };
      } catch (error) {
        options.signal?.throwIfAborted();
        if (error instanceof UsageError && targets.length === 1) throw error;
        return { status: 'failed', repo, error: describeFailure(error) };
      }
    }
    const inFlight = new PQueue({ concurrency: context.jobs });
    return allEnded(targets.map((target) => inFlight.add(() => extractOne(target))));
  });
  if (writer) await refreshSplits(settings.out);
  return { dataset: resolve(settings.out), repositories };
}

function withoutRepeats(targets: readonly Target[]): Target[] {
  return targets.filter(
    (target, index) => targets.findIndex((other) => isDeepStrictEqual(other, target)) === index,
  );
}

function describeFailure(error: unknown): string {
  if (error instanceof FeatcarveError || (error instanceof Error && 'syscall' in error)) return error.message;
  return `This is a bug in featcarve; please report it.\n${error instanceof Error ? error.stack : String(error)}`;
}
