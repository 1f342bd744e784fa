import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openDataset } from '../../index.js';
import { type PackageIndex, startIndex } from '../extractors/python/environment/package-index.js';
import { type CliOptions, cli, newFolder } from '../support/cli.js';
import { type Carved, carve, extractCli } from '../support/extraction.js';
import { runGit } from '../support/git-fixtures.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';
import { checkOut, expectSound } from '../support/soundness.js';

let index: PackageIndex;
let options: CliOptions;

beforeAll(async () => {
  index = await startIndex();
  const noOtherIndex = { PIP_EXTRA_INDEX_URL: '', UV_EXTRA_INDEX_URL: '', UV_INDEX: '' };
  const env = { PIP_CONFIG_FILE: '/dev/null', PIP_INDEX_URL: index.url, ...noOtherIndex };
  options = { env, cache: newFolder() };
  return index.close;
});

const { 'shop/__init__.py': init, 'shop/prices.py': prices, ...tests } = shop;

const packaged = {
  ...tests,
  'src/shop/__init__.py': init,
  'src/shop/prices.py': prices,
  'src/shop/stamp.py': 'STATE = "committed"\n',
  'pyproject.toml': `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "shop"
version = "2.0"
optional-dependencies = { test = ["testkit"] }
`,
  'setup.py': `import pathlib, shutil, setuptools

pathlib.Path("src/shop/stamp.py").write_text('STATE = "rewritten"')
shutil.copytree("src/shop", "build/lib/shop", dirs_exist_ok=True)
setuptools.setup()
`,
  'tests/test_kit.py': 'import testkit\n\n\ndef test_kit():\n    assert testkit.WORKS\n',
};

describe('a src/ layout whose build litters, and whose test dependency brings its released wheel', () => {
  let carved: Carved;
  beforeAll(async () => {
    const testkit = (version: string, works: string) =>
      index.publish({
        name: 'testkit',
        version,
        requires: ['shop'],
        files: { 'testkit.py': `WORKS = ${works}` },
      });
    const released = { 'shop/__init__.py': init, 'shop/prices.py': prices };
    await index.publish({ name: 'shop', version: '1.0', files: released });
    await testkit('1.0', 'True');
    carved = await carve(await repositoryOf(packaged), `src/${DISCOUNT}`, [], options);

    await testkit('2.0', 'False');
    // As on another machine: only the dataset knows which version was used.
    options = { ...options, cache: newFolder() };
  });

  test('gives a task that is still sound after a breaking release of that dependency', async () => {
    expect(carved.task.import_roots).toEqual(['src']);
    expect(carved.task.fail_to_pass).toEqual(DISCOUNT_TESTS);
    expect(carved.task.pass_to_pass).toContain('tests/test_kit.py::test_kit');
    await expectSound(carved, options);
  });

  test('leaves no copy of the feature in the workspace or the environment, and no trace of the build', async () => {
    const workspace = await checkOut(carved);
    expect(runGit(workspace, 'status', '--porcelain', '--ignored')).toBe('!! TASK.md');
    const search = `import pathlib, shop.stamp, sys
files = [*pathlib.Path().rglob("*.py"), *pathlib.Path(sys.prefix).rglob("*.py")]
holding = lambda text: [str(path) for path in files if text in path.read_bytes()]
print(shop.stamp.STATE, holding(b"return sum(prices)"), holding(b"100 - percent"))`;
    const where = ['--dataset', carved.dataset, '--workspace', workspace];
    const { stdout } = await cli(['exec', carved.task.id, ...where, '--', 'python', '-c', search], options);
    expect(stdout).toBe("committed ['src/shop/prices.py'] []");
  });
});

test('each repository that cannot be used gets one clear message, and the batch goes on', async () => {
  const broken = { ...shop, 'setup.py': 'import setuptools\nraise RuntimeError("libfoo is missing")\n' };
  const repos = [
    { repo: await repositoryOf({ 'shop.py': 'PRICE = 1\n' }, 'no-tests') },
    { repo: await repositoryOf({ 'main.go': '' }, 'no-python') },
    { repo: await repositoryOf(broken, 'no-install') },
    { repo: await repositoryOf(shop, 'no-ref'), ref: 'v9' },
    { repo: await repositoryOf({ 'tests/test_none.py': '' }, 'empty-suite') },
    { repo: await repositoryOf(shop, 'healthy') },
  ];
  const cwd = newFolder();
  writeFileSync(join(cwd, 'repos.yaml'), JSON.stringify({ repos }));

  const { exitCode, stdout, stderr } = await extractCli(['--min-lines', '3'], { ...options, cwd });
  expect(exitCode).toBe(1);
  const errors = stderr.split(/^error: /m).slice(1);
  expect(errors).toEqual([
    expect.stringMatching(/^local\/no-tests: No tests found/),
    expect.stringMatching(/^local\/no-python: The repository has no Python files and no TypeScript files/),
    expect.stringMatching(/^local\/no-install: Could not build the project: RuntimeError: libfoo is missing/),
    expect.stringMatching(/^local\/no-ref: .* has no branch, tag or commit "v9"/),
    expect.stringMatching(/^local\/empty-suite: No tests were found/),
  ]);
  for (const error of errors)
    expect(
      error
        .replace(/^The whole log is in .*/ms, '')
        .trim()
        .split('\n').length,
    ).toBeLessThanOrEqual(2);

  const tasks = await (await openDataset(join(cwd, 'output'))).tasks({ level: 1 });
  expect(tasks.map(({ repo }) => repo.name)).toEqual(['local/healthy']);
  expect(stdout).toContain(tasks[0]?.id);
});
