import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Report } from '../../../../index.js';
import { cli, cliJson, newFolder } from '../../../support/cli.js';
import { carve } from '../../../support/extraction.js';
import { DISCOUNT, repositoryOf, shop } from '../../../support/shop.js';

/** Stays in the workspace, and says at import which compiled files hold the feature. */
const SEARCH = `
import glob, os
_compiled = glob.glob(os.path.join(os.getcwd(), "..", "bytecode", "*"))
_holding = [path for path in _compiled if b"rounded " + bytes([100]) + b"own" in open(path, "rb").read()]
raise RuntimeError(f"{len(_compiled) >= 4} {len(_holding)}")
`;

test("a solution finds the bytecode of its own workspace, and none of the reference's", async () => {
  const { dataset, task } = await carve(await repositoryOf(shop), DISCOUNT);
  const workspace = newFolder();
  await cli(['checkout', task.id, workspace, '--dataset', dataset]);
  appendFileSync(join(workspace, 'shop/prices.py'), SEARCH);
  const report = await cliJson<Report>([
    'eval',
    '--workspace',
    workspace,
    '--task-id',
    task.id,
    '--dataset',
    dataset,
  ]);
  expect(report.results[0]?.diagnosis?.failures[0]).toMatchObject({
    message: expect.stringContaining('True 0'),
  });
});
