import { readFile } from 'node:fs/promises';
import { packagePath } from '../../../base/locations.js';
import { oncePer } from '../../../base/once-per.js';
import type { Tree, TreeFile } from '../../../tree/tree.js';
import type { RunnerName } from '../settings/schema.js';

/** The folder of a sandbox that holds the probe's programs. */
export const PROBE_FOLDER = 'probe';

const PROGRAMS: Record<RunnerName, string[]> = {
  vitest: ['vitest', 'vitest-worker'],
  jest: ['jest'],
  mocha: ['mocha'],
  node: ['node-test'],
};

/** A file of `probe/entries/`, as the build has bundled it. */
export const probeProgram = oncePer(
  async (name: string): Promise<TreeFile> => ({
    bytes: await readFile(packagePath('dist', 'probe', `${name}.cjs`)),
    mode: 'file',
  }),
);

/** The programs that run tests, at their paths in a sandbox. */
export async function probeFiles(runner: RunnerName): Promise<Tree> {
  const names = ['supervise', 'child', ...PROGRAMS[runner]];
  const files = names.map(async (name) => [`${PROBE_FOLDER}/${name}.cjs`, await probeProgram(name)] as const);
  return new Map(await Promise.all(files));
}
