import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readTree } from '../../tree/disk.js';
import { serve } from '../runtime/setup.js';
import { cli, cliVariables, newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';
import { runGit } from '../support/git-fixtures.js';
import { DISCOUNT, repositoryOf, shop } from '../support/shop.js';

const TOKEN = 'token-5d1c7e';
const env = { no_proxy: [process.env.no_proxy, '127.0.0.1'].filter(Boolean).join(',') };

/** Serves the shop as static files to those who know the token, and gives the host. */
async function servePrivately(): Promise<string> {
  const repo = await repositoryOf(shop);
  runGit(repo, 'update-server-info');
  const port = await serve(({ headers, url = '' }, response) => {
    if (headers.authorization !== `Basic ${btoa(`me:${TOKEN}`)}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    }
    return readFile(join(repo, '.git', url.replace(/^\/acme\/shop|\?.*/g, ''))).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  return `127.0.0.1:${port}`;
}

async function filesWithToken(folder: string): Promise<string[]> {
  return [...(await readTree(folder))]
    .filter(([path, { bytes }]) => (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).includes(TOKEN))
    .map(([path]) => path);
}

test('a token in a URL is used, and never stored or printed', async () => {
  const host = await servePrivately();
  const cwd = newFolder();
  const args = ['--json', '--repo', `http://me:${TOKEN}@${host}/acme/shop`, '--feature', DISCOUNT];
  const { exitCode, stdout, stderr } = await extractCli(args, { cwd, env });
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout).repositories[0].tasks[0].repo.url).toBe(`http://${host}/acme/shop`);
  expect(stdout + stderr).not.toContain(TOKEN);
  expect(await filesWithToken(cwd)).toEqual([]);
  expect(await filesWithToken(join(`${cliVariables().FEATCARVE_CACHE}`, 'sources'))).toEqual([]);
});

test.for([
  ['a repository that is not there', (url: string) => ['trace', '--repo', `${url}-gone`]],
  ['an unknown ref', (url: string) => ['trace', '--repo', url, '--ref', 'v9']],
  ['a mistyped flag', (url: string) => ['trace', '--repo', '.', `--repos=${url}`]],
  ['a missing command', (url: string) => [url]],
  ['a path', (url: string) => ['list', '--dataset', url]],
  ['the wrong flag', (url: string) => ['trace', '--repo', '.', '--jobs', url]],
] as const)('the error for %s does not print it either', async ([, args]) => {
  const url = `http://me:${TOKEN}@${await servePrivately()}/acme/shop`;
  const { stdout, stderr } = await cli([...args(url), '--json'], { env });
  expect(stderr).toMatch(/^error: .*127\.0\.0\.1/m);
  expect(stdout + stderr).not.toContain(TOKEN);
});
