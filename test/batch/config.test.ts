import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { UsageError } from '../../base/errors.js';
import { packagePath } from '../../base/locations.js';
import { readConfig } from '../../batch/config.js';
import { scratchFolder } from '../support/git-fixtures.js';

const repo = 'https://github.com/a/b';

function config(content: string | Buffer): string {
  const path = join(scratchFolder(), 'repos.yaml');
  writeFileSync(path, content);
  return path;
}

test('the bundled file gives six addresses, each with a commit and nothing else', async () => {
  const pinned = { repo: expect.any(String), ref: expect.stringMatching(/^[0-9a-f]{40}$/) };
  expect(await readConfig(packagePath('repos.yaml'))).toEqual(Array(6).fill(pinned));
});

test.each([
  'repos:\n  - repo: a/b\n    ref:\n',
  '- a/b',
  'repos: a/b',
  '\uFEFFrepos:\r\n  - a/b # ours\r\n',
  Buffer.from('\uFEFFrepos: [a/b]\r\n', 'utf16le'),
])('%j is one repository', async (content) => {
  expect(await readConfig(config(content))).toEqual([{ repo }]);
});

test('values are read as typed, and a string stands for a list', async () => {
  const path = config(`
- repo: a/b
  ref: 0012e45
  python: 3.10
  install: pip install -e .
  packages: attrs >= 23
  apt: libxml2, zlib1g
  env: { DEBUG: True, LEVEL: 010 }
  pytest_args: -m "not slow"
  timeout: 1.5
- { repo: a/b, ref: 1234567890123456789012345678901234567890 }`);
  expect(await readConfig(path)).toEqual([
    {
      repo,
      ref: '0012e45',
      python: '3.10',
      install: ['pip install -e .'],
      packages: ['attrs >= 23'],
      apt: ['libxml2', 'zlib1g'],
      env: { DEBUG: 'True', LEVEL: '010' },
      pytest_args: ['-m', 'not slow'],
      timeout: 1.5,
    },
    { repo, ref: '1234567890123456789012345678901234567890' },
  ]);
});

test('paths are relative to the file, and a token is kept for the fetch', async () => {
  const path = config('- { repo: my code, python: ./env/bin/python }\n- https://token@host.example/a/b');
  mkdirSync(join(dirname(path), 'my code'));
  expect(await readConfig(path)).toEqual([
    { repo: join(dirname(path), 'my code'), python: join(dirname(path), 'env/bin/python') },
    { repo: 'https://token@host.example/a/b' },
  ]);
});

test.each([
  ['repos:\n- repo: a/b\n  pyton: 3.9', '3: unknown key "pyton". Did you mean "python"?'],
  ['- repo: a/b\n  commit: abc', '2: unknown key "commit". Did you mean "ref"?'],
  ['repositories:\n- a/b', '1: unknown key "repositories". Did you mean "repos"?'],
  ['- a/b\n- c/d\n- git@github.com:A/b.git', '3: A/b is already listed on line 1.'],
  ['- a/b\n- ref: main', '2: "repo" is missing.'],
  ['- repo: a/b\n  ref: --all', '2: "--all" is not a valid ref.'],
  ['- a/b\n- ./missing', '2: There is no folder'],
  ['- repo: a/b\n  timeout: 5m', '2: "timeout" must be a number of seconds'],
  ['- repo: a/b\n  subdir: ../x', '2: "subdir" must be a folder inside the repository'],
  ['- repo: a/b\n  pass_env:\n  - A\n  - B=SECRET', '4: an item of "pass_env" must be a variable\'s name'],
  ['- repo: a/b\n  pytest_args: -k "x', '2: "pytest_args" has an unclosed quote'],
  ['- repo: a/b\n  tests: *_test.py', '2: a value that starts with "*" needs quotes'],
  ['- repo: https://SECRET@host.example/a/b\n  repo: c/d', '2: not valid YAML.'],
  ['- https://me:SECRET@host.example/a/b:\n    ref: main', '1: unknown key'],
  ['- a/b\n-\n', '2: an entry must be an address'],
  ['- repo: a/b\n  ref:\u00a0main', '2: this line has a no-break space.'],
  ['```yaml\n- a/b\n```', '1: this line is a Markdown fence.'],
  ['- repo: a/b\n  env:\n    MODE:', '3: an item of "env" is empty.'],
  ['', '1: no repository is listed.'],
])('%j is refused with its line', async (content, message) => {
  const path = config(content);
  const error = await readConfig(path).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(`${path}:${message}`);
  expect(error.message).not.toContain('SECRET');
});

test('a missing file is named', async () => {
  await expect(readConfig(join(scratchFolder(), 'none.yaml'))).rejects.toThrow(
    /There is no file .*none\.yaml/,
  );
});
