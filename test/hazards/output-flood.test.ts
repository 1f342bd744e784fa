import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { carve } from '../support/extraction.js';
import { DISCOUNT, DISCOUNT_TESTS, repositoryOf, shop } from '../support/shop.js';

/** Writes of 4,095 bytes end inside a character, so the two streams interleave at the worst places. */
const flood = `import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def flood(pytestconfig):
    text = "größe 😀 表\\n".encode() * 60_000
    with pytestconfig.pluginmanager.getplugin("capturemanager").global_and_fixture_disabled():
        for start in range(0, len(text), 4095):
            for stream in (1, 2):
                os.write(stream, text[start : start + 4095])
`;

test('megabytes of multi-byte output leave the verdict alone, and logs that are readable and say what was cut', async () => {
  const { dataset, task } = await carve(
    await repositoryOf({ ...shop, 'tests/conftest.py': flood }),
    DISCOUNT,
  );
  expect(task.fail_to_pass).toEqual(DISCOUNT_TESTS);
  expect(task.pass_to_pass).toEqual(['tests/test_totals.py::test_total']);

  const folder = join(dataset, 'tasks', task.id, 'logs');
  const logs = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')] as const);
  for (const [name, log] of logs) {
    expect(log.includes('\uFFFD'), `${name} has a broken character`).toBe(false);
    expect(log.length, name).toBeLessThan(1_000_000);
  }
  const gold = new Map(logs).get('gold.log') ?? '';
  expect(gold.match(/größe 😀 表|\[\.\.\. \d+ bytes cut \.\.\.\]|3 passed/g)).toEqual(
    expect.arrayContaining(['größe 😀 表', expect.stringContaining('bytes cut'), '3 passed']),
  );
});
