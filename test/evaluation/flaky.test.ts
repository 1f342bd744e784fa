import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDataset, type Report } from '../../index.js';
import { cli, cliJson, newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';
import { runGit } from '../support/git-fixtures.js';
import { DISCOUNT, repositoryOf, shop } from '../support/shop.js';

/** Steady during extraction. Later it fails in the suite, and passes alone but for the reference's bad luck. */
const MOODY = `import os


def test_moody(request):
    mood = os.environ.get("MOOD")
    if mood:
        assert len(request.session.items) < 5
    if mood == "flaky" and not os.path.exists("SOLUTION"):
        assert os.urandom(1)[0] % 2
`;

test('a failure is excused only where the test is flaky with the reference too', async () => {
  const [dataset, workspace, config] = [newFolder(), newFolder(), join(newFolder(), 'repos.yaml')];
  const repo = await repositoryOf({ ...shop, 'tests/test_moody.py': MOODY });
  writeFileSync(config, JSON.stringify([{ repo, pass_env: 'MOOD' }]));
  await extractCli(['--config', config, '--feature', DISCOUNT, '--out', dataset]);
  const [id = ''] = await (await openDataset(dataset)).ids();
  await cli(['checkout', id, workspace, '--dataset', dataset]);
  runGit(workspace, 'apply', join(dataset, 'tasks', id, 'gold.patch'));
  writeFileSync(join(workspace, 'SOLUTION'), '');

  const grade = async (MOOD: string, ...more: string[]) => {
    const flags = ['--workspace', workspace, '--task-id', id, '--dataset', dataset, ...more];
    return (await cliJson<Report>(['eval', ...flags], { env: { MOOD } })).results[0];
  };
  expect(await grade('flaky')).toMatchObject({ status: 'resolved' });
  expect(await grade('steady', '--timeout', '6')).toMatchObject({
    status: 'unresolved',
    pass_to_pass: { failed: ['tests/test_moody.py::test_moody'] },
  });
});
