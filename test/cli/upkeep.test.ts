import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import type { CleanResult } from '../../cli/machine/clean.js';
import type { DoctorReport } from '../../cli/machine/doctor.js';
import { cli, cliJson, hasDocker, newFolder } from '../support/cli.js';
import { repositoryOf, shop } from '../support/shop.js';

const failures = ({ checks }: DoctorReport) =>
  checks.filter(({ status }) => status === 'failed').map(({ name }) => name);

test('doctor finds this machine ready, and changes nothing', async () => {
  const cache = newFolder();
  const { exitCode, stdout } = await cli(['doctor'], { cache });
  expect(stdout).toMatch(/^ok +python +3\./m);
  expect(stdout).toContain('Ready. Repository code will run in the local runtime.');
  expect([exitCode, readdirSync(cache)]).toEqual([0, []]);
});

test('doctor finds the engine', async ({ skip }) => {
  skip(!hasDocker, 'DOCKER_HOST names no engine');
  const diagnosis = await cliJson(['doctor', '--runtime', 'auto'], { docker: true });
  expect(diagnosis).toMatchObject({ ready: true, runtime: 'docker' });
});

test('doctor names all that is missing, and exits with 1', async () => {
  const cache = join(newFolder(), 'a file');
  writeFileSync(cache, '');
  const options = { cache, env: { PATH: newFolder(), HOME: newFolder() } };
  const { exitCode, stdout } = await cli(['doctor', '--json', '--runtime', 'docker'], options);
  expect([exitCode, failures(JSON.parse(stdout))]).toEqual([1, ['git', 'cache', 'docker']]);
});

test("clean removes all that a run cached, and none of the user's files", async () => {
  const cache = newFolder();
  writeFileSync(join(cache, 'mine.txt'), '');
  await cliJson(['trace', '--repo', pathToFileURL(await repositoryOf(shop)).href], { cache });
  expect(readdirSync(cache)).toEqual(expect.arrayContaining(['environments', 'sources']));

  const cleaning = await cliJson<CleanResult>(['clean'], { cache });
  expect(cleaning).toMatchObject({ cache, containers: 0, images: 0 });
  expect(cleaning.entries).toBeGreaterThanOrEqual(3);
  expect(readdirSync(cache, { recursive: true })).toEqual(['mine.txt']);
  expect((await cli(['clean'], { cache })).stdout).toContain('0 cached items');
});
