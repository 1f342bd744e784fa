import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { inject } from 'vitest';
import { findInterpreters } from '../../../../extractors/python/environment/interpreter/host.js';
import { writeTree } from '../../../../tree/disk.js';
import { treeOf } from '../../../support/git-fixtures.js';

export const PASSWORD = 'index-password-71f3';

/** Releases that install on every supported Python. */
const TOOLS = ['pytest==8.3.5', 'exceptiongroup', 'tomli', 'typing-extensions', 'setuptools==80.8.0'];

export interface Release {
  name: string;
  version: string;
  requires?: string[];
  files: Record<string, string>;
  day?: string;
}

/** A folder of wheels, which is also served on loopback behind a password. */
export interface PackageIndex {
  folder: string;
  url: string;
  /** The same, as an index that tells when each file was uploaded. */
  datedUrl: string;
  /** The packages that it has been asked for. */
  asked: Set<string>;
  publish(release: Release): Promise<void>;
  close(): void;
}

const scratch = () => mkdtempSync(join(inject('runFolder'), 'wheels-'));

/** It holds pytest and setuptools too, so that no made-up name is ever looked up on a real index. */
export async function startIndex(): Promise<PackageIndex> {
  const folder = scratch();
  const python = (await findInterpreters()).find(({ pip }) => pip);
  if (!python?.pip) throw new Error('These tests need a Python with pip.');
  const options = ['--no-deps', '--only-binary=:all:', '--python-version=3.9', '--dest', folder];
  await execa(
    python.path,
    ['-m', 'pip', 'download', ...options, ...TOOLS, 'iniconfig', 'packaging', 'pluggy'],
    {
      env: { PYTHONPATH: python.pip },
    },
  );

  const days = new Map<string, string | undefined>();
  const asked = new Set<string>();
  const server = createServer(({ url = '', headers }, response) => {
    if (headers.authorization !== `Basic ${btoa(`reader:${PASSWORD}`)}`) return response.writeHead(401).end();
    if (url.startsWith('/files/')) return response.end(readFileSync(join(folder, basename(url))));
    const name = basename(url);
    asked.add(name);
    const files = readdirSync(folder).filter((file) => file.startsWith(`${name.replaceAll('-', '_')}-`));
    if (files.length === 0) return response.writeHead(404).end();
    if (!url.startsWith('/dated/')) {
      const links = files.map((file) => `<a href="/files/${file}">${file}</a>`);
      return response.writeHead(200, { 'content-type': 'text/html' }).end(links.join(''));
    }
    const entries = files.map((filename) => ({
      filename,
      url: `/files/${filename}`,
      hashes: {},
      'upload-time': `${days.get(filename) ?? '2020-01-01'}T12:00:00Z`,
    }));
    return response
      .writeHead(200, { 'content-type': 'application/vnd.pypi.simple.v1+json' })
      .end(JSON.stringify({ meta: { 'api-version': '1.1' }, name, files: entries }));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const origin = `http://reader:${PASSWORD}@127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    folder,
    url: `${origin}/simple`,
    datedUrl: `${origin}/dated`,
    asked,
    publish: async (release) => void days.set(await writeWheel(python.path, folder, release), release.day),
    close: () => void server.close().closeAllConnections(),
  };
}

async function writeWheel(python: string, folder: string, { name, version, requires = [], files }: Release) {
  const info = `${name}-${version}.dist-info`;
  const headers = [
    `Name: ${name}`,
    `Version: ${version}`,
    ...requires.map((text) => `Requires-Dist: ${text}`),
  ];
  const content = {
    ...files,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\n${headers.join('\n')}\n`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  };
  const rows = Object.entries(content).map(
    ([path, text]) =>
      `${path},sha256=${createHash('sha256').update(text).digest('base64url')},${text.length}\n`,
  );
  const cwd = scratch();
  await writeTree(cwd, treeOf({ ...content, [`${info}/RECORD`]: `${rows.join('')}${info}/RECORD,,\n` }));
  const wheel = join(folder, `${name}-${version}-py3-none-any.whl`);
  await execa(python, ['-m', 'zipfile', '-c', wheel, ...readdirSync(cwd)], { cwd });
  return basename(wheel);
}
