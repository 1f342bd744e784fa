import { readdir, rm, rmdir } from 'node:fs/promises';
import { cachePath } from '../../base/locations.js';
import { cleanRuntimes, type RemovedCounts } from '../../runtime/machine/clean.js';
import type { RuntimeOptions } from '../../runtime/runtime.js';

/** The names that we give, by cache folder: `FEATCARVE_CACHE` may be a place that holds other things too. */
const OUR_ENTRIES: Record<string, RegExp> = {
  sources: /-[0-9a-f]{16}\.git(\.partial-\w+)?$/,
  node: /^v\d+(\.\d+){0,2}$/,
  runs: /^[0-9a-f]{32}$/,
  // Earlier releases kept a model's answers here.
  answers: /^[0-9a-f]{24}\.json(\.[0-9a-f-]+)?$/,
  logs: /\.[0-9a-f]{8}\.log(\.[0-9a-f-]+)?$/,
  resolved: /^[0-9a-f]{32}\.json(\.[0-9a-f-]+)?$/,
};

export interface CleanResult extends Omit<RemovedCounts, 'folders'> {
  cache: string;
  /** Clones, environments, sandboxes and the recorded runs of each environment. */
  entries: number;
}

export async function clean(options: RuntimeOptions): Promise<CleanResult> {
  const { containers, images, folders } = await cleanRuntimes(options);
  let entries = folders;
  for (const [folder, ours] of Object.entries(OUR_ENTRIES)) {
    const names = (await readdir(cachePath(folder)).catch(() => [])).filter((name) => ours.test(name));
    for (const name of names) await rm(cachePath(folder, name), { recursive: true, force: true });
    entries += names.length;
    // It goes only if it is empty now.
    await rmdir(cachePath(folder)).catch(() => {});
  }
  return { cache: cachePath(), entries, containers, images };
}
