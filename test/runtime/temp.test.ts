import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cachePath } from '../../base/locations.js';
import { ownedName } from '../../base/owner.js';
import { makeShortTemp } from '../../runtime/local/temp.js';
import { cleanRuntimes } from '../../runtime/machine/clean.js';
import { installOf, openForTest, scratchFolder, shell } from './setup.js';

const LONGEST_MACOS_SOCKET = 103;

beforeEach(() => {
  vi.stubEnv('FEATCARVE_CACHE', join(scratchFolder(), 'long'.repeat(25)));
  vi.stubEnv('FEATCARVE_RUNTIME', 'local');
  vi.stubEnv('FEATCARVE_BUBBLEWRAP', '0');
});
afterEach(() => vi.unstubAllEnvs());

test("without bubblewrap, multiprocessing's socket fits, in a private folder that goes with the sandbox", async () => {
  const { stdout: python } = await execa('python3', ['-c', 'import sys; print(sys.executable)']);
  const listen = 'from multiprocessing.connection import Listener; print(Listener().address)';
  const environment = await (await openForTest()).provide('empty', installOf(':'));
  const temp = await environment.withSandbox({}, async (sandbox) => {
    const [folder = '', address = ''] = (
      await shell(sandbox, 'echo "$TMPDIR"; "$1" -c "$2"', python, listen)
    ).split('\n');
    expect(address.startsWith(`${folder}/`)).toBe(true);
    // There the real path of /tmp is longer by this much.
    expect(`/private${address}`.length).toBeLessThanOrEqual(LONGEST_MACOS_SOCKET);
    expect(statSync(folder).mode & 0o777).toBe(0o700);
    return folder;
  });
  expect(existsSync(temp)).toBe(false);
});

test.for([
  ['the next run', () => openForTest()],
  ['clean', () => cleanRuntimes({})],
] as const)('%s removes the temp folder of a killed run', async ([, tidy]) => {
  const ended = execa('true');
  await ended;
  const scratch = cachePath('sandboxes', ownedName().replace(`-${process.pid}-`, `-${ended.pid}-`));
  mkdirSync(scratch, { recursive: true });
  const temp = (await makeShortTemp(scratch)) ?? '';
  expect(existsSync(temp)).toBe(true);
  await tidy();
  expect([scratch, temp].filter(existsSync)).toEqual([]);
});
