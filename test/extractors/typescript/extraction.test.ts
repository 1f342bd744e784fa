import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';
import type { Report } from '../../../index.js';
import { cliJson, newFolder } from '../../support/cli.js';
import { extractRepository, taskContents } from '../../support/extraction.js';

test('the bundled example gives a task with examples, which its reference resolves', async () => {
  const repo = join(newFolder(), 'rota');
  cpSync(packagePath('examples', 'rota'), repo, { recursive: true });
  const flags = ['--feature', 'src/swaps.ts::SwapBoard', '--variants', '1'];
  const { dataset, tasks, stderr } = await extractRepository(repo, flags);
  expect(tasks).toMatchObject([{ language: 'typescript', title: 'Add the SwapBoard class to src/swaps' }]);
  expect(stderr).toContain('featcarve cannot rewrite TypeScript');

  const [task] = await taskContents(dataset);
  expect(task?.fail_to_pass).toHaveLength(5);
  expect(task?.patches[0]).toMatch(/^\+export \* from '.\/swaps.js';.*^new file mode/ms);
  expect(task?.specs.full).toContain("await board.take(bar, 'Cy'); // => true");
  expect(task?.specs.full).toContain('with the message `An open shift cannot be offered`');

  const out = join(newFolder(), 'harbor');
  await cliJson(['export', '--dataset', dataset, '--format', 'harbor', '--out', out]);
  const settings = readFileSync(join(out, 'tasks', task?.id ?? '', 'task.toml'), 'utf8');
  expect(settings).toContain('exclude = [ ".git", "node_modules" ]');

  const statusOf = async (source: string) =>
    (await cliJson<Report>(['eval', '--dataset', dataset, '-p', source])).results.map(({ status }) => status);
  expect(await statusOf('gold')).toEqual(['resolved']);
  expect(await statusOf('empty')).toEqual(['unresolved']);
});
