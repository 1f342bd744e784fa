import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Docker from 'dockerode';
import { expect, onTestFinished, test } from 'vitest';
import type { Report } from '../../evaluation/run/report.js';
import { OWNER_LABEL } from '../../runtime/docker/labels.js';
import { isRunning } from '../runtime/setup.js';
import { cli, cliVariables, hasDocker, newFolder } from '../support/cli.js';
import { dataset, goldPatch, looping, task, writeAttempts } from './settling.js';

const PATIENCE = { timeout: 200_000, interval: 100 };

/** Starts a run whose second attempt never ends, and gives what kills it and grades the rest. */
async function startStuckRun(docker: boolean) {
  const [folder, child] = [newFolder(), randomUUID()];
  const args = ['eval', '-p', folder, '--dataset', dataset, '--jobs', '1', '--timeout', '200', '--json'];
  writeAttempts([goldPatch, await looping(child)], folder);
  const grader = cli(args, { docker });
  onTestFinished(() => void grader.kill('SIGKILL'));
  await expect.poll(() => isRunning(child), PATIENCE).toBe(true);

  async function killAndResume(): Promise<void> {
    grader.kill('SIGKILL');
    await grader;
    const first = JSON.parse(readFileSync(join(folder, 'attempts', task.id, '1', 'result.json'), 'utf8'));
    expect(existsSync(join(folder, 'report.json'))).toBe(false);

    writeAttempts([goldPatch, goldPatch], folder);
    const { stdout, stderr } = await cli(args, { docker });
    const report: Report = JSON.parse(stdout);
    expect(stderr).toContain('1 of 2 attempts were already graded');
    expect(report.results).toEqual([first.result, expect.objectContaining({ status: 'resolved' })]);
    await expect.poll(() => isRunning(child), PATIENCE).toBe(false);
  }
  return { owner: `-${grader.pid}-`, killAndResume };
}

test('a killed local run resumes, and its sandboxes go', async () => {
  const { owner, killAndResume } = await startStuckRun(false);
  const sandboxes = (): string[] =>
    readdirSync(join(cliVariables().FEATCARVE_CACHE, 'sandboxes')).filter((name) => name.includes(owner));
  expect(sandboxes()).toHaveLength(1);
  await killAndResume();
  expect(sandboxes()).toEqual([]);
});

test.skipIf(!hasDocker)(
  'a killed Docker run resumes; its containers and volumes go, and no others',
  async () => {
    const engine = new Docker();
    const { owner, killAndResume } = await startStuckRun(true);
    const containers = async () =>
      (await engine.listContainers({ all: true })).filter(({ Labels }) =>
        Labels[OWNER_LABEL]?.includes(owner),
      );
    const volumes = async () => (await engine.listVolumes()).Volumes.map(({ Name }) => Name);
    const [own, ...others] = await containers();
    const ownVolumes = own.Mounts.map(({ Name }) => Name);
    expect(others).toEqual([]);
    expect(ownVolumes).not.toEqual([]);
    // From the same image, whose labels it inherits.
    const bystander = await engine.createContainer({ Image: own.Image, Volumes: { '/data': {} } });
    onTestFinished(() => bystander.remove({ force: true, v: true }));

    await killAndResume();
    await expect.poll(containers, PATIENCE).toEqual([]);
    await expect
      .poll(async () => (await volumes()).filter((name) => ownVolumes.includes(name)), PATIENCE)
      .toEqual([]);
    expect(await volumes()).toContain((await bystander.inspect()).Mounts[0].Name);
  },
);
