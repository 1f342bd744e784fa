import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../base/size-limits.js';
import { openDataset, type Report } from '../../index.js';
import { cli, cliJson, newFolder } from '../support/cli.js';
import { exampleDataset } from '../support/example-dataset.js';

/** It takes no space. */
function hollowFile(name: string, bytes: number): string {
  const path = join(newFolder(), name);
  writeFileSync(path, '');
  truncateSync(path, bytes);
  return path;
}

test.for([
  ['a config', () => ['--config', hollowFile('repos.yaml', LIMITS.config + 1)], 2, 'is larger than 4 MB'],
  ['an endless config', () => ['--config', '/dev/zero'], 2, 'is larger than 4 MB'],
  [
    'a source',
    () => ['--repo', join(hollowFile('data.bin', LIMITS.repository + 1), '..')],
    1,
    'such as data.bin',
  ],
] as const)('%s past its limit is refused', async ([, flags, exitCode, message]) => {
  expect(await cli(['extract', ...flags()])).toMatchObject({
    exitCode,
    stderr: expect.stringContaining(message),
  });
});

test('a patch past its limit is not applied, and a file of predictions past its own is refused', async () => {
  const dataset = await exampleDataset();
  const [instance_id] = await (await openDataset(dataset)).ids();
  const file = join(newFolder(), 'predictions.jsonl');
  writeFileSync(file, JSON.stringify({ instance_id, model_patch: '+'.repeat(LIMITS.patch + 1) }));
  const { results } = await cliJson<Report>(['eval', '--dataset', dataset, '-p', file]);
  expect(results).toMatchObject([{ status: 'not-applied', reason: 'The patch is larger than 64 MB.' }]);

  const huge = await cli(['eval', '--dataset', dataset, '-p', hollowFile('p.jsonl', LIMITS.predictions + 1)]);
  expect(huge).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is larger than 500 MB') });
});
