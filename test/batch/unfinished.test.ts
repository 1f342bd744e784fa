import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';
import { repositoryOf, shop, shopWithPostage } from '../support/shop.js';
import { batchFlags, saying } from './fixtures.js';

test('an interruption keeps the task that was verified, and says so', async () => {
  // The smaller feature is cut second, and never gets past the start of pytest.
  const waiting = `import time\nfrom shop import prices\n\nif not hasattr(prices, "discounted"):\n    time.sleep(600)\n`;
  const larger = shopWithPostage['shop/postage.py'].replace('    return', '    kilograms += 0\n    return');
  const repo = await repositoryOf({ ...shopWithPostage, 'shop/postage.py': larger, 'conftest.py': waiting });
  const out = newFolder();
  const running = extractCli([...batchFlags([repo], out), '--jobs', '1', '--timeout', '600']);
  await saying(running, 'verifying 1/2');
  running.kill('SIGINT');
  const { exitCode, stderr } = await running;
  expect([exitCode, stderr]).toEqual([130, expect.stringContaining(`1 verified task is kept in ${out}`)]);
  expect(await (await openDataset(out)).tasks({ split: 'full' })).toMatchObject([
    { title: expect.stringContaining('postage') },
  ]);
  expect(readdirSync(out).sort()).toEqual(['dataset.json', 'repos', 'splits', 'tasks']);
});

test('a repository with no task names what came nearest, and the flags that then give it', async () => {
  const args = ['--repo', await repositoryOf(shop), '--out', newFolder()];
  const { stdout } = await extractCli(args);
  expect(stdout).toMatch(
    /came nearest:\n.*discounted \(4 lines, 3 tests\)\n +too-small: .*\n +To try it, add --min-lines 4\n/,
  );
  expect((await extractCli([...args, '--min-lines', '4'])).stdout).toContain('1 verified task');
});

test("a suite that runs none of the repository's code fails, and says so", async () => {
  const repo = await repositoryOf({
    'shop/prices.py': shop['shop/prices.py'],
    'tests/test_sum.py': 'def test_sum():\n    assert sum([1]) == 1\n',
  });
  const { exitCode, stderr } = await extractCli(['--repo', repo, '--out', newFolder()]);
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringContaining("The tests ran none of the repository's code"),
  ]);
});
