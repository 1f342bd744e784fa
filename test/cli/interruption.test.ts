import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cachePath } from '../../base/locations.js';
import { describeFlavour, isRunning, sandboxesLeft } from '../runtime/setup.js';
import { newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';

// Docker's turn is in extract.test.ts, where its image is already built.
for (const flavour of ['bubblewrap', 'plain'] as const) {
  describeFlavour(flavour, () => {
    test('Ctrl-C during a test exits with 130, and leaves no process, sandbox or dataset', async () => {
      const mark = randomUUID();
      const stubborn = `import signal, subprocess

def test_stubborn():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    subprocess.run(["sh", "-c", "sleep 600; :", "${mark}"], start_new_session=True)
`;
      const repo = await repositoryOf({ ...shop, 'tests/test_stubborn.py': stubborn });
      const cwd = newFolder();
      const options = { cwd, cache: cachePath() };
      const running = extractCli(['--repo', repo, '--timeout', '600'], options);
      await expect
        .poll(() => isRunning(mark) || running.exitCode !== null, { timeout: 200_000, interval: 250 })
        .toBe(true);
      expect(isRunning(mark)).toBe(true);

      running.kill('SIGINT');
      const { exitCode, stderr } = await running;
      expect([exitCode, stderr.split('\n').at(-1)]).toEqual([130, 'Interrupted.']);
      expect(isRunning(mark)).toBe(false);
      expect(await sandboxesLeft(flavour)).toEqual([]);
      expect(readdirSync(cwd)).toEqual([]);
    });
  });
}
