import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { MachineError } from '../../../../base/errors.js';
import type { Service } from '../../../../dataset/schema/environment.js';
import { findInterpreters } from '../../../../extractors/python/environment/interpreter/host.js';
import { planOf, pythonControl } from '../../../../extractors/python/services/control.js';
import { clientVariables } from '../../../../extractors/shared/services/plan.js';
import { debianPackages, serverPaths } from '../../../../extractors/shared/services/platform.js';
import { ServiceRunner } from '../../../../extractors/shared/services/runner.js';
import { describeEachFlavour, installOf, openForTest, platform } from '../../../runtime/setup.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { repositoryFiles } from '../../../support/stored-task.js';
import { freePort } from './stock.js';

const [NAME, PASSWORD] = ['a"; b\'\n-é', 'two "words"\nport 1'];
const [postgresPort, redisPort] = [await freePort(), await freePort()];
const services: Service[] = [
  { name: 'postgresql', port: postgresPort, users: [NAME], databases: [NAME] },
  { name: 'redis', port: redisPort, password: PASSWORD },
];
const SQL = 'psql -qtA -h localhost -U "$NAME" -d "$NAME" -c';
const REDIS = `redis-cli -p ${redisPort}`;

/** Runs scripts in one sandbox after another, with the servers. Its environment has Python and no package. */
async function openWithServers(setup: string[]) {
  const runtime = await openForTest();
  const [python] = runtime.kind === 'local' ? await findInterpreters() : [];
  const hostPaths = serverPaths(services, runtime.kind);
  const install = installOf(`mkdir "$1/bin"; ln -s '${python?.path ?? '/usr/bin/python3'}' "$1/bin/python"`, {
    platform: {
      ...platform,
      fallbackPackages: { python3: ['python3'], ...debianPackages(services) },
      hostPaths: [...hostPaths, ...(python?.homes ?? [])],
    },
  });
  const { environment: record } = repositoryFiles({}, {});
  record.settings = { ...record.settings, services, overrides: { setup } };
  const runner = new ServiceRunner(
    runtime,
    await runtime.provide('servers', install),
    services,
    await pythonControl(),
  );
  const env = { ...clientVariables(record.settings), NAME, REDISCLI_AUTH: PASSWORD };

  return (...scripts: string[]) =>
    runner.environment(planOf(record.settings)).withSandbox({ shared: true }, async (sandbox) => {
      await sandbox.write(treeOf({ 'workspace/README': '' }));
      const outputs = [];
      for (const script of scripts)
        outputs.push((await sandbox.run({ argv: ['sh', '-ec', script], cwd: 'workspace', env })).output);
      return outputs;
    });
}

describeEachFlavour((flavour) => {
  test('every command finds the servers as set-up left them, also beside another sandbox', async () => {
    const run = await openWithServers([
      `${SQL} 'CREATE TABLE runs AS SELECT 10 AS count'`,
      `${REDIS} SET runs 20`,
      'echo 30 >>runs',
    ]);
    const count = `${SQL} 'UPDATE runs SET count = count + 1 RETURNING count'; ${REDIS} INCR runs; ${REDIS} SAVE; cat runs`;
    const fresh = '11\n21\nOK\n30\n';
    expect(await Promise.all([run(count, count), run(count)])).toEqual([[fresh, fresh], [fresh]]);

    const clients = `psql -tAc 'SELECT current_user'; env -u REDISCLI_AUTH ${REDIS} PING`;
    expect(await run(count, clients)).toEqual([fresh, expect.stringMatching(/^postgres\nNOAUTH/)]);
  }, 600_000);

  test.runIf(flavour === 'plain')('a command never reaches another server that has the port', async () => {
    const run = await openWithServers([]);
    const other = createServer().listen(redisPort, '127.0.0.1');
    onTestFinished(() => void other.close());
    await once(other, 'listening');
    const failure = await run('true').catch((error: unknown) => error);
    expect(failure).toBeInstanceOf(MachineError);
    expect(`${failure}`).toContain(`Redis needs port ${redisPort}, and another server has it.`);
  });
});
