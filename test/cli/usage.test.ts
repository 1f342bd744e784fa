import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';

const run = ([command = '', ...args]: readonly string[], cwd: string) =>
  command === 'extract' ? extractCli(args, { cwd }) : cli([command, ...args], { cwd });

test.for([
  [['carve'], "unknown command 'carve'"],
  [['list', '--datset', 'x'], 'Did you mean --dataset?'],
  [['list'], 'There is no dataset in'],
  [['trace'], "required option '--repo <source>'"],
  [['extract'], 'There is no repos.yaml here'],
  [['extract', '--config', 'missing.yaml'], 'missing.yaml'],
  [['extract', '--repo', './missing'], 'There is no folder'],
  [['trace', '--repo', './missing'], 'There is no folder'],
  [['extract', '--repo', '.', '--jobs', '0'], 'Give a whole number, 1 or more'],
  [['extract', '--repo', '.', '--runtime', 'podman'], 'auto, docker, local'],
  [['extract', '--repo', '.', '--out', ''], 'It cannot be empty'],
  [['extract', '--repo', '.', '--repo', '..', '--ref', 'main'], '--ref needs exactly one --repo'],
] as const)('%j exits with 2 and a short message, and writes nothing', async ([args, message]) => {
  const cwd = newFolder();
  const { exitCode, stdout, stderr } = await run(args, cwd);
  expect(stderr).toContain(message);
  expect(stderr.slice(stderr.indexOf('error: '))).toMatch(/^error: .+(\n.+){0,2}$/);
  expect([exitCode, stdout, readdirSync(cwd)]).toEqual([2, '', []]);
});

test('with --json, an error is a document too', async () => {
  const { exitCode, stdout } = await cli(['list', '--nonsense', '--json']);
  expect(exitCode).toBe(2);
  expect(JSON.parse(stdout)).toEqual({
    error: { kind: 'usage', message: expect.stringContaining('--nonsense') },
  });
});

test('--help names the commands, and exits with 0', async () => {
  const { exitCode, stdout } = await cli(['--help']);
  expect(exitCode).toBe(0);
  for (const name of ['extract', 'trace', 'list', 'show', 'checkout', 'exec', 'verify', 'doctor', 'clean']) {
    expect(stdout).toMatch(new RegExp(`^  ${name} `, 'm'));
  }
});

test("--out never takes over a folder of the user's", async () => {
  const out = newFolder();
  writeFileSync(join(out, 'thesis.txt'), '');
  const { exitCode, stderr } = await extractCli(['--repo', await repositoryOf(shop), '--out', out]);
  expect([exitCode, stderr, readdirSync(out)]).toEqual([2, expect.stringContaining(out), ['thesis.txt']]);
});

test('an unknown ref fails its repository, and leaves no dataset', async () => {
  const cwd = newFolder();
  const { exitCode, stderr } = await extractCli(['--repo', await repositoryOf(shop), '--ref', 'v9'], { cwd });
  expect(stderr).toContain('has no branch, tag or commit "v9"');
  expect([exitCode, readdirSync(cwd)]).toEqual([1, []]);
});

test.for(['--repo', '--ref'])('a %s that starts with a dash never reaches git', async (flag) => {
  const mark = join(newFolder(), 'ran');
  const repo = flag === '--ref' ? ['--repo', `file://${await repositoryOf(shop)}`] : [];
  const { exitCode, stderr } = await extractCli([...repo, `${flag}=--upload-pack=touch ${mark}`]);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/^error: .*--upload-pack/)]);
  expect(existsSync(mark)).toBe(false);
});

test('--help loads neither zod nor a language, so that it starts fast', async () => {
  const { stderr } = await cli(['--help'], { env: { NODE_DEBUG: 'esm' } });
  expect(stderr).toContain('node_modules/commander/');
  expect(stderr.match(/node_modules\/zod\/|extractors\/registry/)?.[0]).toBeUndefined();
});
