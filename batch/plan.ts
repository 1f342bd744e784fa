import { groupBy, lookUp } from '../base/collections.js';
import { fingerprint } from '../base/fingerprint.js';
import { readExtractionRecord } from '../dataset/files/extraction-record.js';
import { storedCommits } from '../dataset/files/history.js';
import { normaliseSubdir } from '../dataset/schema/identity.js';
import type { StoredRepository } from '../dataset/schema/layout.js';
import { reporterFor } from '../execution/context.js';
import type { RepositoryRequest, RunOptions } from '../execution/options.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import type { Done } from '../pipeline/job/outcome.js';
import type { Settings } from '../pipeline/job/settings.js';
import { readTarget, type Target } from '../pipeline/job/target.js';
import { findUnchanged } from '../pipeline/resume/unchanged.js';

export interface ListedRepository {
  target: Target;
  /** Its address does not depend on the current folder, and has any credentials that were typed. */
  request: RepositoryRequest;
}

export interface PlannedJob {
  job: ExtractJob;
  /** What the dataset holds, where that is the answer. */
  unchanged: Done | undefined;
}

/** Checks every request, and drops the repeated ones. */
export function readEntries(requests: readonly RepositoryRequest[]): ListedRepository[] {
  const entries = requests.map((request) => {
    const target = readTarget(request);
    return {
      target,
      request: target.address.credentials ? request : { ...request, repo: target.address.url },
    };
  });
  return [...groupBy(entries, ({ request }) => fingerprint(request)).values()].flatMap((same) =>
    same.slice(0, 1),
  );
}

/** Settles what is kept before any work starts, so that it does not depend on which repository ends first. */
export async function planBatch(
  entries: readonly ListedRepository[],
  settings: Settings,
  options: RunOptions,
): Promise<PlannedJob[]> {
  const projectOf = (target: Target): string => `${target.address.url} ${subdirOf(target)}`;
  const projects = groupBy(
    entries.map(({ target }) => target),
    projectOf,
  );
  const planned: PlannedJob[] = [];
  for (const { target, request } of entries) {
    options.signal?.throwIfAborted();
    const { name } = target.address;
    const siblings = lookUp(projects, projectOf(target)).filter((other) => other !== target);
    // A damaged record is for that repository's own process to report.
    const stored = settings.update
      ? undefined
      : await findStored(settings.out, target, siblings).catch(() => undefined);
    const keep = target.ref === undefined ? stored : undefined;
    if (keep)
      reporterFor(name, options).note(
        `keeping the stored commit ${keep.commit.slice(0, 8)}; --update moves to the newest`,
      );
    const job = { name, request, keep: keep?.dir ?? null, isAlone: siblings.length === 0, settings };
    planned.push({ job, unchanged: stored && (await findUnchanged(job, stored.dir)) });
  }
  return planned;
}

/** The stored commit that a target means, where that is known without asking git. */
async function findStored(
  out: string,
  target: Target,
  siblings: readonly Target[],
): Promise<StoredRepository | undefined> {
  const commits = (await storedCommits(out, target.address)).filter(
    ({ subdir }) => subdir === subdirOf(target),
  );
  if (target.ref !== undefined) return commits.find(({ commit }) => commit === target.ref?.toLowerCase());

  // A commit that is there for another entry's ref is not this one's to keep.
  for (const stored of commits.toReversed()) {
    const asked = (await readExtractionRecord(out, stored.dir))?.ref;
    if (!siblings.some(({ ref }) => ref !== undefined && (ref === asked || stored.commit.startsWith(ref))))
      return stored;
  }
  return undefined;
}

function subdirOf({ overrides }: Target): string | null {
  return normaliseSubdir(overrides.subdir) || null;
}
