import { join } from 'node:path';
import { readRepositoryFiles, readRepositoryRecord } from '../../dataset/files/repository-folder.js';
import { unlessDamaged } from '../../dataset/files/stored-file.js';
import { REPOSITORIES } from '../../dataset/schema/layout.js';
import type { RepositoryRun } from '../job/run.js';
import { loadSource } from '../source/load.js';
import type { Source } from '../source/source.js';

/**
 * The repository's files at one commit. `keep` names a folder under `repos/` whose copy is used, since a dataset
 * outlives its upstream. Where that copy is damaged, the same commit is fetched again.
 */
export async function pinSource(run: RepositoryRun, keep: string | null = null): Promise<Source> {
  run.report.stage('source');
  if (keep === null) return fetchSource(run, run.target.ref);
  const folder = join(run.settings.out, REPOSITORIES, keep);
  const { name, url, commit, license } = await readRepositoryRecord(folder);
  const files = await unlessDamaged(readRepositoryFiles(folder));
  if (!files) return fetchSource(run, commit);
  const tag = files.environment.settings.project.version;
  return {
    name,
    url,
    commit,
    license,
    tree: files.source,
    tag,
    stored: { blame: files.blame },
    warnings: [],
  };
}

async function fetchSource(
  { context, target, report }: RepositoryRun,
  ref: string | undefined,
): Promise<Source> {
  const source = await loadSource(target.address, { ref, signal: context.options.signal });
  for (const warning of source.warnings) report.warn(warning);
  return source;
}
