import { join } from 'node:path';
import { REVISIONS } from '../schema/layout.js';
import { revisionSchema, type StoredRevision } from '../schema/revision.js';
import { damaged, listFolder, readJson } from './stored-file.js';

const SUFFIX = '.json';

export function revisionFileName(basis: string): string {
  return basis + SUFFIX;
}

/** The revisions that a dataset keeps, applied or not, of the features whose keys are wanted. */
export async function readRevisions(
  root: string,
  isWanted: (featureKey: string) => boolean = () => true,
): Promise<StoredRevision[]> {
  const revisions: StoredRevision[] = [];
  for (const key of (await listFolder(join(root, REVISIONS), 'folders')).filter(isWanted)) {
    const folder = join(root, REVISIONS, key);
    for (const name of (await listFolder(folder, 'files')).filter((each) => each.endsWith(SUFFIX))) {
      const revision = await readJson(join(folder, name), revisionSchema);
      if (revision.feature_key !== key || revisionFileName(revision.basis) !== name)
        throw damaged(join(folder, name), 'its feature_key and basis do not match its path');
      revisions.push(revision);
    }
  }
  return revisions;
}
