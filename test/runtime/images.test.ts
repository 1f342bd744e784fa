import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import Docker from 'dockerode';
import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../runtime/machine/open.js';
import { textFile } from '../../tree/tree.js';
import {
  describeFlavour,
  installOf,
  openForTest,
  ourLabel,
  platform,
  sandboxesLeft,
  scratchFolder,
  serve,
  shell,
} from './setup.js';

describeFlavour('docker', () => {
  test('no layer, setting or history holds the source or the package settings', async () => {
    const [secret, installed] = [randomUUID(), randomUUID()];
    const certificate = join(scratchFolder(), `${secret}.pem`);
    writeFileSync(certificate, secret);
    const proxy = `http://user:${secret}@127.0.0.1:${await serve((_, response) => response.end())}`;
    await (await openForTest()).provide('hygiene', {
      platform,
      access: { env: { http_proxy: proxy, HTTPS_PROXY: proxy, INDEX: secret }, paths: [certificate] },
      async steps(sandbox) {
        await sandbox.write(new Map([['source/a.py', textFile(secret)]]));
        await shell(
          sandbox,
          'env | tee home/log cache/log /tmp/log /var/tmp/log; echo "$2" >"$1/kept"',
          sandbox.prefix,
          installed,
        );
      },
    });
    const docker = new Docker();
    const tag = (await docker.listImages({ filters: ourLabel() }))
      .flatMap(({ RepoTags }) => RepoTags ?? [])
      .find((name) => name.includes('environment'));
    const saved = await buffer(await docker.getImage(tag ?? '').get());
    expect([saved.includes(installed), saved.includes(secret)]).toEqual([true, false]);
  });

  test('limits containers, mounts nothing of the host, and reuses shared ones', async () => {
    const environment = await (await openForTest()).provide('empty', installOf(':'));
    const [id = '', ...others] = await environment.withSandbox({ shared: true }, () =>
      sandboxesLeft('docker'),
    );
    expect(await environment.withSandbox({ shared: true }, () => sandboxesLeft('docker'))).toEqual([id]);
    const { HostConfig, Mounts } = await new Docker().getContainer(id).inspect();
    expect(others).toEqual([]);
    expect(HostConfig).toMatchObject({
      NetworkMode: 'none',
      Memory: 4 * 2 ** 30,
      PidsLimit: 2048,
      Init: true,
    });
    expect(Mounts.map(({ Type }) => Type)).toEqual(['volume', 'volume']);
  });

  test('says so when a container is taken away', async () => {
    const environment = await (await openForTest()).provide('empty', installOf(':'));
    await environment.withSandbox({}, async (sandbox) => {
      const [id = ''] = await sandboxesLeft('docker');
      await new Docker().getContainer(id).remove({ force: true, v: true });
      await expect(sandbox.read('home')).rejects.toThrow('Docker could not copy files');
      await expect(sandbox.run({ argv: ['true'], cwd: '.' })).rejects.toThrow('Docker could not run');
    });
  });

  test('asks apt, through the proxy, only for programs that the image lacks', async () => {
    const requests: unknown[] = [];
    const port = await serve((request, response) => {
      requests.push(request.url);
      response.writeHead(404).end();
    });
    const runtime = await openForTest();
    const access = { env: { http_proxy: `http://127.0.0.1:${port}` }, paths: [] };
    const needing = (program: string): Promise<void> =>
      runtime.trialInstall(
        installOf(':', { access, platform: { ...platform, fallbackPackages: { [program]: ['hello'] } } }),
      );
    await needing('sh');
    expect(requests).toEqual([]);
    await expect(needing('hello')).rejects.toThrow(/^Cannot add system packages to .*: E: /);
    expect(requests).not.toEqual([]);
  });

  test('an abort ends a build that waits for its mirror', async () => {
    const controller = new AbortController();
    const port = await serve(() => controller.abort(new Error('interrupted')));
    const access = { env: { http_proxy: `http://127.0.0.1:${port}` }, paths: [] };
    const install = installOf(':', { access, platform: { ...platform, packages: ['hello'] } });
    await expect((await openForTest(controller.signal)).trialInstall(install)).rejects.toThrow('interrupted');
    await expect.poll(() => sandboxesLeft('docker'), { timeout: 30_000 }).toEqual([]);
  });

  test.for(['a b', '$(id)', '-oAPT', 'bash-', 'x\nRUN id', ''])('refuses the package %j', async (name) => {
    const install = installOf(':', { platform: { ...platform, packages: [name] } });
    await expect((await openForTest()).trialInstall(install)).rejects.toThrow('is no Debian package name');
  });

  test('tries to pull a missing base image', async () => {
    const requests: unknown[] = [];
    const port = await serve((request, response) => {
      requests.push(request.url);
      response.writeHead(request.url === '/v2/' ? 200 : 404).end();
    });
    const runtime = await openRuntime({ baseImage: `127.0.0.1:${port}/base` });
    onTestFinished(() => runtime.close());
    await expect(runtime.trialInstall(installOf(':'))).rejects.toThrow(
      /^Cannot pull the image .*\n.*--base-image/,
    );
    expect(requests).toContain('/v2/base/manifests/latest');
  });
});
