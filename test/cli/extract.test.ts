import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { cachePath } from '../../base/locations.js';
import type { ExtractResult } from '../../index.js';
import { readTree } from '../../tree/disk.js';
import { describeFlavour, sandboxesLeft } from '../runtime/setup.js';
import { newFolder } from '../support/cli.js';
import {
  carve,
  type Extraction,
  extractCli,
  extractRepository,
  taskContents,
} from '../support/extraction.js';
import { runGit } from '../support/git-fixtures.js';
import { DISCOUNT, POSTAGE, repositoryOf, shop, shopWithPostage } from '../support/shop.js';
import { expectSound } from '../support/soundness.js';

const SMALL = ['--min-lines', '3'];

describe('a project with two features', () => {
  let serial: Extraction;
  beforeAll(async () => {
    serial = await extractRepository(await repositoryOf(shopWithPostage), [...SMALL, '--jobs', '1']);
  });

  test('gives a task for each, and its folder is not written to', () => {
    const features = serial.tasks.map(({ removed }) => removed.map(({ file, name }) => `${file}::${name}`));
    expect(features.sort()).toEqual([[POSTAGE], [DISCOUNT]]);
    expect(runGit(serial.repo, 'status', '--porcelain', '--ignored')).toBe('');
  });

  test("the dataset holds no path of this machine but the source's", async () => {
    const texts = [...(await readTree(serial.dataset))].map(
      ([path, { bytes }]) => [path, `${bytes}`] as const,
    );
    const holders = texts.filter(([, text]) =>
      text.replaceAll(serial.repo, '').includes(inject('runFolder')),
    );
    expect(holders.map(([path]) => path)).toEqual([]);
  });

  test('gives the same tasks whatever --jobs is', async () => {
    const parallel = await extractRepository(serial.repo, [...SMALL, '--jobs', '4', '--force']);
    expect(await taskContents(parallel.dataset)).toEqual(await taskContents(serial.dataset));
  });

  describeFlavour('docker', () => {
    const options = () => ({ docker: true, cache: cachePath() });

    test('gives the same tasks as the local runtime', async () => {
      const inDocker = await extractRepository(serial.repo, SMALL, options());
      expect(await taskContents(inDocker.dataset)).toEqual(await taskContents(serial.dataset));
    });

    test('leaves no container after Ctrl-C', async () => {
      const running = extractCli(['--repo', serial.repo, ...SMALL], options());
      await expect.poll(() => sandboxesLeft('docker'), { timeout: 200_000 }).not.toEqual([]);
      running.kill('SIGINT');
      expect((await running).exitCode).toBe(130);
      expect(await sandboxesLeft('docker')).toEqual([]);
    });
  });

  test('--dry-run proposes up to --max-tasks of them, and writes nothing', async () => {
    const cwd = newFolder();
    const flags = ['--dry-run', '--json', '--max-tasks', '1', ...SMALL];
    const { exitCode, stdout } = await extractCli(['--repo', serial.repo, ...flags], { cwd });
    expect(exitCode).toBe(0);
    const [result] = (JSON.parse(stdout) as ExtractResult).repositories;
    expect(result).toMatchObject({ status: 'done', tasks: [], tests: { stable: 7, leftOut: 0 } });
    const candidates = result?.status === 'done' ? result.candidates : [];
    expect(candidates.filter(({ verdict }) => verdict === 'proposed')).toHaveLength(1);
    expect(candidates).toContainEqual(expect.objectContaining({ reason: 'max-tasks' }));
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('a healthy project that yields no task exits with 0, and says what to try', async () => {
    const { exitCode, stdout } = await extractCli(['--repo', serial.repo]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^too-small +\d/m);
    expect(stdout).toContain('To try it, add --min-lines 6');
  });

  test.for([
    ['prices.py', 'the repository has no prices.py. Did you mean shop/prices.py?'],
    ['shop/prices.py::discount', 'shop/prices.py does not define discount. Did you mean discounted?'],
  ] as const)('--feature %s is refused with a hint', async ([feature, message]) => {
    const cwd = newFolder();
    const { exitCode, stderr } = await extractCli(['--repo', serial.repo, '--feature', feature], { cwd });
    expect(exitCode).toBe(2);
    expect(stderr).toContain(`error: --feature: ${message}`);
    expect(existsSync(join(cwd, 'output'))).toBe(false);
  });
});

test('a suite written for unittest gives a sound task', async () => {
  const repo = await repositoryOf({
    'shop/__init__.py': '',
    'shop/prices.py': shop['shop/prices.py'],
    'shop/tests.py': `import unittest

from shop import prices


class PricesTest(unittest.TestCase):
    def setUp(self):
        self.price = 200

    def test_total(self):
        self.assertEqual(prices.total([self.price]), 200)

    def test_half(self):
        self.assertEqual(prices.discounted(self.price, 50), 100)

    def test_ends(self):
        for percent, expected in [(0, 200), (100, 0)]:
            with self.subTest(percent=percent):
                self.assertEqual(prices.discounted(self.price, percent), expected)

    def test_rounds_down(self):
        self.assertEqual(prices.discounted(99, 10), 89)

    def test_one_wrong_case(self):
        for price in [200, 1]:
            with self.subTest(price=price):
                self.assertEqual(price, self.price)

    @unittest.expectedFailure
    def test_known_fault(self):
        self.assertEqual(prices.total([0.1, 0.2]), 0.3)


if __name__ == "__main__":
    unittest.main()
`,
  });
  const carved = await carve(repo, DISCOUNT);
  const ids = (...names: string[]) => names.map((name) => `shop/tests.py::PricesTest::test_${name}`);
  expect(carved.task.fail_to_pass).toEqual(ids('ends', 'half', 'rounds_down'));
  expect(carved.task.pass_to_pass).toEqual(ids('total'));
  await expectSound(carved, { pytestArgs: ['shop/tests.py'] });
});
