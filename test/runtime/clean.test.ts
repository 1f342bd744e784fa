import { mkdirSync, readdirSync } from 'node:fs';
import Docker from 'dockerode';
import { expect, test, vi } from 'vitest';
import { cachePath } from '../../base/locations.js';
import { cleanRuntimes } from '../../runtime/machine/clean.js';
import { describeEachFlavour, installOf, openForTest, ourLabel, scratchFolder, shell } from './setup.js';

describeEachFlavour((flavour) => {
  test("removes what it made for one cache, and not the user's files or another cache's", async () => {
    const otherCache = cachePath();
    const other = await (await openForTest()).provide('key', installOf('touch "$1/kept"'));

    vi.stubEnv('FEATCARVE_CACHE', scratchFolder());
    const environment = await (await openForTest()).provide('key', installOf(':'));
    await environment.withSandbox({ shared: true }, async () => {});
    for (const folder of ['environments', 'sandboxes'])
      mkdirSync(cachePath(folder, 'mine'), { recursive: true });
    expect(await cleanRuntimes({})).toEqual(
      flavour === 'docker'
        ? { containers: 1, images: 2, folders: 0 }
        : { containers: 0, images: 0, folders: 2 },
    );
    expect(readdirSync(cachePath(), { recursive: true }).sort()).toEqual([
      'environments',
      'environments/mine',
      'sandboxes',
      'sandboxes/mine',
    ]);
    if (flavour === 'docker') {
      expect(await new Docker().listImages({ all: true, filters: ourLabel() })).toEqual([]);
      expect((await new Docker().listVolumes({ filters: ourLabel() })).Volumes).toEqual([]);
    }

    vi.stubEnv('FEATCARVE_CACHE', otherCache);
    await other.withSandbox({}, (sandbox) => shell(sandbox, 'ls "$1/kept"', sandbox.prefix));
  });
});
