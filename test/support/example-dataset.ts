import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { inject } from 'vitest';
import { packagePath } from '../../base/locations.js';
import { cli } from './cli.js';

/** The dataset of the bundled example, extracted once for all test files. Copy it before changing it. */
export async function exampleDataset(): Promise<string> {
  const folder = join(inject('runFolder'), 'example');
  const [dataset, verdict] = [join(folder, 'dataset'), join(folder, 'verdict')];
  // Only one worker can create the folder; the others wait for its verdict.
  if (
    await mkdir(folder).then(
      () => true,
      () => false,
    )
  ) {
    const { exitCode, stderr } = await cli([
      'extract',
      '--repo',
      packagePath('examples', 'kitty'),
      ...['--levels', '1', '--mutants', '3'],
      '--out',
      dataset,
    ]);
    await writeFile(`${verdict}.draft`, exitCode === 0 ? '' : `The example failed to extract:\n${stderr}`);
    await rename(`${verdict}.draft`, verdict);
  }
  while (!existsSync(verdict)) await setTimeout(200);
  const failure = await readFile(verdict, 'utf8');
  if (failure) throw new Error(failure);
  return dataset;
}
