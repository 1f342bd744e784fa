import { expect, test } from 'vitest';
import type { ObserveRequest } from '../../../../extractors/seam/observation.js';
import { observe } from '../../../../extractors/typescript/observe/observe.js';
import { showSetUp } from '../../../../extractors/typescript/settings/show-set-up.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { limits, useInstallations } from '../runner/suites.js';

const install = useInstallations();

const SOURCE = `class Till {
  constructor(float) { this.float = float; }
  ring(item, price) {
    if (price < 0) throw new RangeError('A price of ' + price + ' is too low');
    this.float += price;
    return { item, total: this.float };
  }
  async close(listener) { listener(this.float); return true; }
}
const label = (name, size) => name + ':' + size;
const lucky = () => Math.random();
module.exports = { Till, label, lucky };
`;

const TESTS = `const { describe, it, beforeEach } = require('node:test');
const assert = require('node:assert');
const { Till, label, lucky } = require('..');

describe('till', () => {
  let till, unused = 'never shown';
  beforeEach(() => { till = new Till(20); });
  it('rings', () => {
    const expected = { item: 'tea', total: 23 };
    const receipt = till.ring('tea', 3);
    assert.deepEqual(receipt, expected);
    assert.throws(() => till.ring('tea', -4), RangeError);
  });
  it('closes', async (t) => {
    t.plan(1);
    await till.close((float) => { t.assert.equal(float, 20); });
  });
});
for (const row of [{ given: ['jam', 2], out: 'jam:2' }])
  it(row.out, () => { assert.equal(label(...row.given), row.out); });
it('draws', () => { assert.ok(lucky()); });
`;

async function observeTests(...names: string[]) {
  const file = 'test/till.js';
  const tests = names.map((id) => `${file}::${id}`);
  const request: ObserveRequest = {
    ...{ tests, limits, reach: {}, testFiles: [file], hidden: [], importPaths: [], documented: [] },
    openings: tests.map((id) => ({ id: id.replace(/\[.*/, ''), file, name: '', holder: null })),
    feature: { 'index.js': [[2, 11]] },
    interface: { 'index.js': [[2, 11]] },
    sourceFiles: ['index.js'],
  };
  const tree = treeOf({ 'package.json': '{}', 'index.js': SOURCE, [file]: TESTS });
  return observe(await install('node'), tree, request);
}

test('tests that throw nothing give examples too', async () => {
  const { examples, observations } = await observeTests('till::closes');
  expect([examples.length, observations.length]).toEqual([2, 0]);
});

test('tests become examples with other inputs, and errors are seen with their causes', async () => {
  const { examples, observations, log } = await observeTests(
    'till::rings',
    'till::closes',
    'row.out[jam:2]',
    'draws',
  );
  const shown = (isFresh: boolean) =>
    examples
      .filter((each) => each.isFresh === isFresh)
      .map(({ transcript }) => transcript.split('\n').slice(1, -1));
  expect(shown(false), log).toEqual([
    [
      'const till = new Till(20);',
      "till.ring('tea', 3); // => { item: 'tea', total: 23 }",
      "till.ring('tea', -4); // throws RangeError: A price of -4 is too low",
    ],
    ['const till = new Till(20);', 'await till.close((float) => { console.log(float); }); // logs 20'],
    ["label('jam', 2); // => 'jam:2'"],
  ]);
  expect(shown(true).map((lines) => lines.at(-1))).toEqual([
    "till.ring('foo', -5); // throws RangeError: A price of -5 is too low",
    'await till.close((float) => { console.log(float); }); // logs 21',
    "label('foo', 3); // => 'foo:3'",
  ]);
  expect(examples[0]?.lines).toEqual([2, 4, 5, 6].map((line) => `index.js:${line}`));
  expect(showSetUp([...new Set(examples.flatMap(({ setUp }) => setUp))])).toContain(
    "const { Till, label } = require('./');",
  );
  expect(observations).toMatchObject([
    {
      event: 'error',
      at: 'index.js:3',
      origin: 'index.js:4',
      callee: 'Till.ring',
      arguments: "'tea', -4",
      type: 'RangeError',
    },
  ]);
});
