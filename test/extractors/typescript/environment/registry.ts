import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { packTree } from '../../../../tree/archive.js';
import { nestTree } from '../../../../tree/tree.js';
import { serve } from '../../../runtime/setup.js';
import { treeOf } from '../../../support/git-fixtures.js';

export interface Release {
  manifest: { name: string; version: string; [key: string]: unknown };
  day: string;
  files: Record<string, string>;
}

/** An npm registry on loopback, until the test ends. */
export async function serveRegistry(releases: readonly Release[]): Promise<string> {
  const packed = await Promise.all(
    releases.map(async ({ manifest, day, files }) => {
      const tree = nestTree('package', treeOf({ ...files, 'package.json': JSON.stringify(manifest) }));
      const path = `/${manifest.name}/-/${manifest.name}-${manifest.version}.tgz`;
      return { manifest, day, path, archive: gzipSync(await packTree(tree)) };
    }),
  );
  const port = await serve(({ url, headers }, response) => {
    const found = packed.filter(({ manifest }) => url === `/${manifest.name}`);
    const archive = packed.find(({ path }) => path === url)?.archive;
    if (found.length === 0) return void response.writeHead(archive ? 200 : 404).end(archive);
    const versions = found.map(({ manifest, path, archive }) => {
      const integrity = `sha512-${createHash('sha512').update(archive).digest('base64')}`;
      return [
        manifest.version,
        { ...manifest, dist: { tarball: `http://${headers.host}${path}`, integrity } },
      ];
    });
    const time = found.map(({ manifest, day }) => [manifest.version, `${day}T12:00:00Z`]);
    const latest = found.at(-1)?.manifest.version;
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({
        name: url?.slice(1),
        'dist-tags': { latest },
        versions: Object.fromEntries(versions),
        time: Object.fromEntries(time),
      }),
    );
  });
  return `http://127.0.0.1:${port}/`;
}
