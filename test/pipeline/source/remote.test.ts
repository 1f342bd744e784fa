import { existsSync, readdirSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { cachePath } from '../../../base/locations.js';
import { parseAddress } from '../../../pipeline/source/address.js';
import { loadSource } from '../../../pipeline/source/load.js';
import type { Source } from '../../../pipeline/source/source.js';
import { readTree } from '../../../tree/disk.js';
import {
  commitFiles,
  gitRepository,
  runGit,
  scratchFolder,
  setUserGitConfig,
  setVariable,
  treeOf,
} from '../../support/git-fixtures.js';

const TOKEN = 's3cret$token';
const load = (url: string, ref?: string): Promise<Source> => loadSource(parseAddress(url), { ref });

beforeEach(() => {
  setVariable('FEATCARVE_CACHE', scratchFolder());
  setVariable('no_proxy', '127.0.0.1');
});

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Serves a repository as static files, to those who know the token. */
function servePrivately(dir: string): Promise<string> {
  runGit(dir, 'update-server-info');
  return serve(({ headers, url = '' }, response) => {
    if (headers.authorization !== `Basic ${btoa(`me:${TOKEN}`)}`) {
      response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
      return;
    }
    readFile(join(dir, '.git', url.replace(/^\/acme\/shapes|\?.*/g, ''))).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  });
}

test('branches and tags are fetched again, and a cached commit needs no remote', async () => {
  const { dir, commit } = await gitRepository({ a: '1' });
  const url = pathToFileURL(dir).href;
  expect(await load(url)).toMatchObject({ commit, url, tree: treeOf({ a: '1' }) });

  const next = await commitFiles(dir, { a: '2' });
  runGit(dir, 'tag', 'v2');
  const sources = await Promise.all([load(url), load(url, 'main'), load(url, 'v2')]);
  expect(sources.map((source) => [source.commit, source.tag])).toEqual(Array(3).fill([next, 'v2']));

  rmSync(dir, { recursive: true });
  expect((await load(url, commit)).commit).toBe(commit);
  expect((await load(url, next.slice(0, 8))).commit).toBe(next);
  await expect(load(url)).rejects.toThrow(`Cannot fetch ${url}`);
});

test('a side branch and a pull request can be named; an unknown ref cannot', async () => {
  const { dir } = await gitRepository({ a: '1' });
  runGit(dir, 'switch', '--create', 'side');
  const side = await commitFiles(dir, { a: '2' });
  runGit(dir, 'switch', '--detach');
  const pull = await commitFiles(dir, { a: '3' });
  runGit(dir, 'update-ref', 'refs/pull/7/head', pull);
  runGit(dir, 'switch', 'main');

  const url = pathToFileURL(dir).href;
  expect((await load(url, 'side')).commit).toBe(side);
  expect((await load(url, 'refs/pull/7/head')).commit).toBe(pull);
  for (const ref of ['nope', '1'.repeat(40)]) {
    await expect(load(url, ref)).rejects.toThrow(`has no branch, tag or commit "${ref}"`);
  }
});

test("the user's git config applies", async () => {
  const { dir, commit } = await gitRepository({ a: '1' });
  setUserGitConfig(`[url "${dir}"]\ninsteadOf = file:///alias\n[safe]\nbareRepository = explicit\n`);
  expect(await load('file:///alias')).toMatchObject({ commit, url: 'file:///alias' });
});

test("a token is used, and stored neither in the cache nor by the user's credential helper", async () => {
  const { dir, commit } = await gitRepository({ a: '1' });
  const host = await servePrivately(dir);
  const store = join(scratchFolder(), 'credentials');
  setUserGitConfig(`[credential]\nhelper = store --file ${store}\n`);

  const url = `http://me:${encodeURIComponent(TOKEN)}@${host}/acme/shapes`;
  for (const _ of ['clone', 'fetch']) {
    expect(await load(url)).toMatchObject({ commit, name: 'acme/shapes', url: `http://${host}/acme/shapes` });
  }
  const holders = [...(await readTree(cachePath()))].filter(([, { bytes }]) => bytes.includes('s3cret'));
  expect(holders).toEqual([]);
  expect(existsSync(store)).toBe(false);
});

test('missing credentials fail without a prompt, and leave nothing in the cache', async () => {
  const host = await servePrivately((await gitRepository({ a: '1' })).dir);
  setUserGitConfig('');
  setVariable('GIT_ASKPASS', 'false');
  await expect(load(`http://${host}/acme/shapes`)).rejects.toThrow(/^Cannot fetch .*prompts disabled\.\n.*$/);
  expect(readdirSync(cachePath('sources'))).toEqual([]);
});

test('a token that the server echoes is hidden', async () => {
  const host = await serve((_, response) => {
    response.writeHead(403, { 'Content-Type': 'text/plain' }).end(`${TOKEN} has expired`);
  });
  await expect(load(`http://me:${TOKEN}@${host}/a/b`)).rejects.toThrow('remote: *** has expired');
});

test('an interrupted clone stops and leaves nothing', async () => {
  const controller = new AbortController();
  const host = await serve(() => controller.abort(new Error('interrupted')));
  const loading = loadSource(parseAddress(`http://${host}/a/b`), { signal: controller.signal });
  await expect(loading).rejects.toThrow('interrupted');
  expect(readdirSync(cachePath('sources'))).toEqual([]);
});
