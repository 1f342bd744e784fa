import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cureError } from '../../extractors/python/environment/cures/suite.js';
import type { PythonEnvironment } from '../../extractors/python/settings/schema.js';
import { newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';
import { treeOf } from '../support/git-fixtures.js';
import { repositoryOf, shop } from '../support/shop.js';

test('each printed entry cures its failure, and keeps the cures before it', async () => {
  const conftest = `import os, pathlib
os.environ["SHOP_KEY"]
(pathlib.Path(__file__).parent / "var" / "shop.log").touch()
`;
  const cwd = newFolder();
  const repo = await repositoryOf({ ...shop, 'conftest.py': conftest });
  let args = ['--repo', repo];
  for (const cause of ['SHOP_KEY', 'var/shop.log']) {
    const { exitCode, stderr } = await extractCli([...args, '--dry-run'], { cwd });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(new RegExp(`^error: .*${cause}`, 'm'));
    expect(readFileSync(/The whole log is in (.*)/.exec(stderr)?.[1] ?? '', 'utf8')).toContain('conftest.py');
    writeFileSync(join(cwd, 'repos.yaml'), /^repos:\n( .*\n?)+/m.exec(stderr)?.[0] ?? '');
    args = ['--config', 'repos.yaml'];
  }
  const { exitCode, stdout, stderr } = await extractCli([...args, '--dry-run', '--min-lines', '3'], { cwd });
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toContain('discounted');
});

const source = treeOf({
  'pyproject.toml': '[project]\nname="shop"\noptional-dependencies={pdf=["Pillow"]}',
  'libs/core/src/core/__init__.py': '',
  'shop/settings.py': 'DATABASE = BASE / "data" / "db.sqlite3"',
  '.env.example': 'API_TOKEN=abc',
});
const record: PythonEnvironment = {
  settings: {
    format: 1,
    python: '3.12.1',
    project: { name: 'shop', version: '1', metadata: {} },
    import_roots: ['.'],
    pytest: { cwd: '.', paths: ['.'], args: [], ini: {} },
    overrides: {},
  },
  lock: 'werkzeug==3.1.2\n',
  generated: new Map(),
};

test.each([
  ["ModuleNotFoundError: No module named 'PIL'", { packages: ['pillow'] }],
  ["ModuleNotFoundError: No module named 'core'", { packages: ['./libs/core'] }],
  ["ModuleNotFoundError: No module named 'imp'", { python: '3.11' }],
  ["ImportError: cannot import name 'url_quote' from 'werkzeug.urls'", { packages: ['werkzeug<3.1'] }],
  ["KeyError: 'API_TOKEN'", { env: { API_TOKEN: 'abc' } }],
  ['OperationalError: unable to open database file', { setup: ['mkdir -p data'] }],
  ['OperationalError: connection to server at "localhost", port 5432 failed', { services: ['postgresql'] }],
  ['ConnectionError: Error 111 connecting to localhost:6379.', { services: ['redis'] }],
  ['OSError: libGL.so.1: cannot open shared object file', { apt: ['libgl1'] }],
])('%s has an entry', (text, overrides) => {
  expect(cureError(source, record, text)?.overrides).toEqual(overrides);
});

test('says why no entry brings a server that featcarve does not run', () => {
  expect(cureError(source, record, 'ServerSelectionTimeoutError: localhost:27017')).toEqual({
    advice: expect.stringMatching(/need MongoDB.*No entry can cure that/),
  });
});

test('gives no advice on a failure that shows no cause', () => {
  expect(cureError(source, record, 'AssertionError: assert 1 == 2')).toBeUndefined();
});
