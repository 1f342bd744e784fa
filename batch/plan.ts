import { groupBy, lookUp } from '../base/collections.js';
import { fingerprint } from '../base/fingerprint.js';
import { readExtractionRecord } from '../dataset/files/extraction-record.js';
import { storedCommits } from '../dataset/files/history.js';
import { normaliseSubdir, repositoryDir } from '../dataset/schema/identity.js';
import { storedName } from '../dataset/schema/language-name.js';
import type { StoredRepository } from '../dataset/schema/layout.js';
import { reporterFor } from '../execution/context.js';
import type { RepositoryRequest, RunOptions } from '../execution/options.js';
import type { ExtractJob } from '../pipeline/job/job.js';
import { type Done, joinDone } from '../pipeline/job/outcome.js';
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
  /** The stored result, if it is up to date. */
  unchanged: Done | undefined;
}

/** Checks every request, and drops the repeated ones. */
export function readEntries(requests: readonly RepositoryRequest[]): ListedRepository[] {
  const entries = new Map<string, ListedRepository>();
  for (const given of requests) {
    const target = readTarget(given);
    const request = target.address.credentials ? given : { ...given, repo: target.address.url };
    if (!entries.has(fingerprint(request))) entries.set(fingerprint(request), { target, request });
  }
  return [...entries.values()];
}

/** Picks the stored commits to keep before any work starts, so that the order of finishing cannot matter. */
export async function planBatch(
  entries: readonly ListedRepository[],
  settings: Settings,
  options: RunOptions,
): Promise<PlannedJob[]> {
  const projectOf = (target: Target): string => `${target.address.url} ${subdirOf(target)}`;
  const targets = entries.map(({ target }) => target);
  const projects = groupBy(targets, projectOf);
  const planned: PlannedJob[] = [];
  for (const { target, request } of entries) {
    options.signal?.throwIfAborted();
    const { name } = target.address;
    const language = settings.language ?? target.language;
    const siblings = lookUp(projects, projectOf(target)).filter(
      (other) =>
        other !== target && (!language || language === (settings.language ?? other.language ?? language)),
    );
    // A damaged record is for that repository's own process to report.
    const stored = settings.update
      ? undefined
      : await findStored(settings.out, { ...target, language }, siblings).catch(() => undefined);
    const keep = target.ref === undefined ? stored : undefined;
    if (keep)
      reporterFor(name, options).note(
        `keeping the stored commit ${keep.commit.slice(0, 8)}; --update moves to the newest`,
      );
    const job = { name, request, keep: keep?.dir ?? null, isAlone: siblings.length === 0, settings };
    planned.push({ job, unchanged: stored && (await findAllUnchanged(job, stored)) });
  }
  return planned;
}

/** The stored result in each language that the extraction of `stored` was to cover. */
async function findAllUnchanged(job: ExtractJob, stored: StoredRepository): Promise<Done | undefined> {
  const { languages } = (await readExtractionRecord(job.settings.out, stored.dir)) ?? {};
  const dirs = languages?.map((language) => repositoryDir(stored, language)) ?? [stored.dir];
  const found: Done[] = [];
  for (const dir of dirs) {
    const done = await findUnchanged(job, dir);
    if (!done) return undefined;
    found.push(done);
  }
  const [first, ...others] = found;
  return first && joinDone([first, ...others]);
}

/** The stored commit that a target means, where that is known without asking git. */
async function findStored(
  out: string,
  target: Target,
  siblings: readonly Target[],
): Promise<StoredRepository | undefined> {
  const commits = (await storedCommits(out, target.address)).filter(
    ({ subdir, language }) =>
      subdir === subdirOf(target) && (!target.language || language === storedName(target.language)),
  );
  if (target.ref !== undefined) return commits.findLast(({ commit }) => commit === target.ref?.toLowerCase());

  // Skip the commits that were stored for another entry's ref.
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
