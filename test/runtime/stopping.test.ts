import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../base/locations.js';
import {
  describeEachFlavour,
  installOf,
  isRunning,
  openForTest,
  platform,
  sandboxesLeft,
  shell,
} from './setup.js';

describeEachFlavour((flavour) => {
  test.for(['abort', 'close'])('%s ends commands and leaves nothing', async (how) => {
    const controller = new AbortController();
    const runtime = await openForTest(controller.signal);
    const environment = await runtime.provide('empty', installOf(':'));
    const mark = randomUUID();
    const onOutput = (): void =>
      how === 'abort' ? controller.abort(new Error('interrupted')) : void runtime.close();
    const hang = environment.withSandbox({ shared: true }, (sandbox) =>
      sandbox.run({ argv: ['sh', '-c', 'echo up; sleep 600; :', mark], cwd: '.', onOutput }),
    );
    const reason = how === 'abort' ? 'interrupted' : 'closed';
    await expect(hang).rejects.toThrow(reason);
    expect(isRunning(mark)).toBe(false);
    expect(await sandboxesLeft(flavour)).toEqual([]);
    await expect(environment.withSandbox({}, async () => {})).rejects.toThrow(reason);
    await expect(runtime.provide('empty', installOf(':'))).rejects.toThrow(reason);
  });

  test("redoes the install of a killed run, and removes its remains but not a live run's", async () => {
    const environment = await (await openForTest()).provide('empty', installOf(':'));
    const mark = randomUUID();
    await environment.withSandbox({}, async (live) => {
      const before = await sandboxesLeft(flavour);
      const doomed = execaNode('test/runtime/stuck-install.mjs', [JSON.stringify(platform), mark], {
        cwd: packagePath(),
      });
      await Promise.race([once(doomed.stdout, 'data'), doomed]);
      doomed.kill('SIGKILL');
      await expect(doomed).rejects.toMatchObject({ signal: 'SIGKILL' });
      if (flavour !== 'plain') await expect.poll(() => isRunning(mark), { timeout: 60_000 }).toBe(false);

      await (await openForTest()).provide('stuck', installOf('[ ! -e "$1/half" ]'));
      expect(isRunning(mark)).toBe(false);
      expect(await sandboxesLeft(flavour)).toEqual(before);
      expect(await shell(live, 'echo alive')).toBe('alive\n');
    });
  });
});
