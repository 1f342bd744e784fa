import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import {
  describeEachFlavour,
  installOf,
  openForTest,
  platform,
  sandboxesLeft,
  scratchFolder,
  serve,
  shell,
} from './setup.js';

describeEachFlavour((flavour) => {
  test('installs a key once, also for two callers at once', async () => {
    const [one, two] = [await openForTest(), await openForTest()];
    const steps = vi.fn(installOf('echo built >>"$1/log"').steps);
    await Promise.all(
      [one, two, one].map((runtime) => runtime.provide('once/../any text', installOf('', { steps }))),
    );
    const environment = await two.provide('once/../any text', installOf('', { steps }));
    expect(steps).toHaveBeenCalledTimes(1);
    expect(
      await environment.withSandbox({}, (sandbox) => shell(sandbox, 'cat "$1/log"', sandbox.prefix)),
    ).toBe('built\n');
  });

  test('keeps nothing of a failed install or a rehearsal but downloads', async () => {
    const runtime = await openForTest();
    await expect(runtime.provide('again', installOf('touch "$1/half"; false'))).rejects.toThrow();
    const found = await runtime.trialInstall({
      ...installOf(''),
      steps: (sandbox) => shell(sandbox, 'touch "$1/trial" cache/wheel; echo found', sandbox.prefix),
    });
    expect(found).toBe('found\n');
    await runtime.provide('again', installOf('[ -z "$(ls -A "$1")" ]; [ -e cache/wheel ]'));
    expect(await sandboxesLeft(flavour)).toEqual([]);
  });

  test('gives the network and the package settings to the install only', async () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, 'certs'));
    writeFileSync(join(folder, 'ca.pem'), 'authority', { mode: 0o600 });
    symlinkSync('../ca.pem', join(folder, 'certs/hashed.0'));
    const access = {
      env: { CERTS: join(folder, 'certs'), PORT: `${await serve((_, response) => response.end())}` },
      paths: [join(folder, 'certs'), join(folder, 'ca.pem'), join(folder, 'missing')],
    };
    const install = installOf('grep authority "$CERTS/hashed.0"; : >"/dev/tcp/127.0.0.1/$PORT"', { access });
    const environment = await (await openForTest()).provide('access', install);
    await environment.withSandbox({}, async (sandbox) => {
      await shell(sandbox, '[ -z "$CERTS" ]');
      if (flavour !== 'plain') await shell(sandbox, '[ ! -e "$1" ]', folder);
    });
  });

  test.runIf(flavour === 'bubblewrap')('shows host paths, and masks some after the install', async () => {
    const folder = scratchFolder();
    const [real, alias] = [join(folder, 'real'), join(folder, 'alias')];
    mkdirSync(join(real, 'site'), { recursive: true });
    writeFileSync(join(real, 'site/pip'), '');
    writeFileSync(join(real, 'python'), '');
    symlinkSync(real, alias);
    const masking = {
      ...platform,
      hostPaths: [alias],
      maskedPaths: [join(alias, 'site'), join(alias, 'missing')],
    };
    const environment = await (await openForTest()).provide(
      'masks',
      installOf(`ls '${alias}/site/pip'`, { platform: masking }),
    );
    const listing = await environment.withSandbox({}, (sandbox) =>
      shell(sandbox, 'find "$1/" "$2" -type f', alias, real),
    );
    expect(listing).toBe(`${alias}/python\n${real}/python\n`);
  });
});
