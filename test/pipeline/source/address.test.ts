import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { UsageError } from '../../../base/errors.js';
import { parseAddress } from '../../../pipeline/source/address.js';
import { checkRef } from '../../../pipeline/source/ref.js';
import { scratchFolder } from '../../support/git-fixtures.js';

test.each([
  ['acme/shapes', 'acme/shapes', 'https://github.com/acme/shapes'],
  ['github.com/acme/shapes.git', 'acme/shapes', 'https://github.com/acme/shapes'],
  ['https://github.com/acme/shapes.git/', 'acme/shapes', 'https://github.com/acme/shapes'],
  ['git@host.example:acme/shapes.git', 'acme/shapes', 'git@host.example:acme/shapes.git'],
  ['ssh://git:SECRET@host.example:22/a/b.git', 'a/b', 'ssh://git@host.example:22/a/b.git'],
  ['https://me:SECRET@host.example/x/a/b.git', 'a/b', 'https://host.example/x/a/b.git'],
  ['https://SECRET@host.example/b?token=SECRET', 'host.example/b', 'https://host.example/b'],
  ['file:///srv/my%20code.git', 'local/my code', 'file:///srv/my%20code.git'],
])('%s', (text, name, url) => {
  const address = parseAddress(text, scratchFolder());
  expect(address).toMatchObject({ kind: 'remote', name, url });
  expect(inspect(address) + JSON.stringify(address)).not.toContain('SECRET');
});

test('a folder that exists wins over owner/name, and a file is refused', () => {
  const base = scratchFolder();
  mkdirSync(join(base, 'acme/shapes'), { recursive: true });
  writeFileSync(join(base, 'setup.py'), '');
  expect(parseAddress('acme/shapes/', base)).toEqual({
    kind: 'folder',
    name: 'local/shapes',
    url: join(base, 'acme/shapes'),
  });
  expect(() => parseAddress('setup.py', base)).toThrow('is a file, not a folder');
});

test.each([
  '',
  '--version',
  '-x/y',
  './missing',
  'missing',
  'ext::anything',
  'ssh://-x/a/b',
  'git@-x:a/b',
  'ftp://me:SECRET@host.example/a',
  'https://me:SECRET/x@host.example/a/b',
  'https://me:12/SECRET@host.example/a/b',
  'https://SECRET/x@host.example/a/b',
  'me:SECRET@host.example/a/b',
  'https:/me:SECRET@host.example/a/b',
  'https://SECRET@github.com/acme/shapes/tree/main',
])('%j is refused without showing a secret', (text) => {
  const parse = (): unknown => parseAddress(text, scratchFolder());
  expect(parse).toThrow(UsageError);
  expect(parse).not.toThrow('SECRET');
});

test.each(['main', 'v1.0+local', 'refs/pull/7/head', 'größe', '1234567'])('the ref %s is accepted', (ref) => {
  expect(() => checkRef(ref)).not.toThrow();
});

test.each(['', '-x', '+main', 'a b', 'a..b', 'a:b', 'HEAD~1', 'a/', 'a.lock', 'a\n', '*'])(
  'the ref %j is refused',
  (ref) => {
    expect(() => checkRef(ref)).toThrow(UsageError);
  },
);
