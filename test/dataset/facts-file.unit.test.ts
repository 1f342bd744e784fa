import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { factsFile, readFacts } from '../../dataset/files/facts-file.js';
import type { Fact } from '../../dataset/schema/fact.js';

const folder = mkdtempSync(join(tmpdir(), 'facts-'));
afterAll(() => rmSync(folder, { recursive: true }));

const ids = Array.from({ length: 6000 }, (_, index) => `tests/test_a.py::test_b[${index}]`);
const task = { fail_to_pass: ids.slice(0, 5990), hidden_pass_to_pass: ids.slice(5990) };
const factOf = (tests: string[]): Fact => ({
  id: 'a',
  kind: 'error',
  text: 'A.',
  level: 'full',
  symbols: [],
  tests,
});
const many = [ids, [], [...ids.slice(7, 10), 'not::listed', ...ids.slice(0, 1)]].map(factOf);
const written = (facts: Fact[]) => factsFile(facts, task).bytes.toString();

function read(text: string, lists = task) {
  writeFileSync(join(folder, 'facts.json'), text);
  return readFacts(join(folder, 'facts.json'), lists);
}

test('facts with thousands of tests give them by number, and come back as they were', async () => {
  expect(JSON.parse(written(many))).toMatchObject({
    format: 2,
    facts: [{ tests: '0-5999' }, { tests: '' }, { tests: '7-9,6000,0' }],
  });
  expect(await read(written(many))).toEqual(many);
});

test('format 1 opens at any size, and is still written for few tests', async () => {
  expect(await read(`\uFEFF${JSON.stringify(many)}`)).toEqual(many);
  expect(JSON.parse(written(many.slice(1)))).toEqual(many.slice(1));
});

test.for([
  ['0-5999', '0-9999', '"0-9999" is not among its 6001 tests'],
  ['0-5999', '5-', '"5-" is not among'],
  ['"format": 2', '"format": 3', 'has format 3, and this version reads 2'],
] as const)('%s changed to %s is an error that says so', async ([from, to, message]) => {
  await expect(read(written(many).replace(from, to))).rejects.toThrow(message);
});

test("numbers are not read against another task's lists", async () => {
  const other = { ...task, fail_to_pass: task.fail_to_pass.toReversed() };
  await expect(read(written(many), other)).rejects.toThrow('written for other tests');
});
