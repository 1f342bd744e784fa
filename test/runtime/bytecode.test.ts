import { randomUUID } from 'node:crypto';
import Docker from 'dockerode';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../runtime/machine/open.js';
import { describeFlavour, installOf, platform, shell } from './setup.js';

const STRIP = `command -v python3 || { apt-get update -qq; apt-get install -qq -y --no-install-recommends python3-minimal; }
find /usr -name '*.pyc' -delete`;

/** Like `python:X-slim`, it has Python and no bytecode. */
async function commitSlimImage(repo: string): Promise<void> {
  const container = await new Docker().createContainer({
    Image: process.env.FEATCARVE_BASE_IMAGE || platform.image,
    Cmd: ['sh', '-ec', STRIP],
    Env: process.env.http_proxy ? [`http_proxy=${process.env.http_proxy}`] : [],
    HostConfig: { NetworkMode: 'host' },
  });
  onTestFinished(() => container.remove({ force: true }));
  await container.start();
  expect(await container.wait()).toMatchObject({ StatusCode: 0 });
  await container.commit({ repo });
}

describeFlavour('docker', () => {
  const baseImage = `featcarve-test-slim-${randomUUID()}`;
  afterAll(() => new Docker().getImage(baseImage).remove({ force: true }));

  test('a sandbox compiles nothing of the standard library, although its base image has no bytecode', async () => {
    await commitSlimImage(baseImage);
    const runtime = await openRuntime({ baseImage });
    onTestFinished(() => runtime.close());
    const environment = await runtime.provide('empty', installOf(':'));
    const imports = await environment.withSandbox({}, (sandbox) =>
      shell(
        sandbox,
        'python3 -v -c "import argparse, logging, subprocess" 2>&1 | grep "^# code object from"',
      ),
    );
    expect(imports).toContain('/logging/__pycache__/');
    expect(imports.match(/.*\.py$/gm)).toBeNull();
  });
});
