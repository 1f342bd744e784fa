import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitEntries } from '../../evaluation/predictions/entries.js';
import { patchBytes } from '../../evaluation/predictions/patch-text.js';
import { readPredictions } from '../../evaluation/predictions/read.js';
import { newFolder } from '../support/cli.js';

function read(text: string) {
  const file = join(newFolder(), 'predictions');
  writeFileSync(file, text);
  return readPredictions(file, new Set(['a', 'b']));
}

const a = { instance_id: 'a', model_patch: 'one', model_name_or_path: 'model' };
const b = { instance_id: 'b', model_patch: null };

test.each([
  ['lines, as Windows writes them', `\uFEFF${JSON.stringify(a)}\r\n\r\n${JSON.stringify(b)}`],
  [
    "FeatureBench's lines",
    [a, b]
      .map((row) => JSON.stringify({ ...row, n_attempt: 1, success: false, task_metadata: {}, error: null }))
      .join('\n'),
  ],
  ['an array', JSON.stringify([a, b], null, 2)],
  ["SWE-bench's object by id", JSON.stringify({ a, b: { model_patch: null } })],
])('reads %s', async (_, text) => {
  expect(await read(text)).toMatchObject([a, b]);
});

test('reads a single prediction that is spread over lines', async () => {
  expect(await read(JSON.stringify(a, null, 2))).toEqual([a]);
});

test.each([
  [JSON.stringify([a, b, a], null, 2), /line 11: it is a duplicate of line 2/],
  [`{\n"a": {"model_patch": ""},\n"a": {"model_patch": ""}\n}`, /line 3: it is a duplicate of line 2/],
  [`[\n${JSON.stringify(a)},\n{"instance_id": b}\n]`, /line 3: it is not valid JSON/],
  [`[\n${JSON.stringify(a)},\n{"instance_id": "b`, /line 3: it is not valid JSON/],
  [`[\n${JSON.stringify(a)}`, /line 2: it is not valid JSON/],
  ['{"instance_id": "a"}', /line 1: model_patch is wrong/],
  [JSON.stringify({ ...a, n_attempt: 0 }), /line 1: n_attempt is wrong/],
  ['7\n'.repeat(12), /line 10: its content is wrong.*\n +and 2 more/],
])('names the line of a fault: %#', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test("finds an array's members whatever their text holds", () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},:\n x') });
  fc.assert(
    fc.property(fc.array(fc.record({ model_patch: text, more: fc.array(text) })), (values) => {
      const entries = splitEntries(`[\n${values.map((value) => JSON.stringify(value)).join(',\n')}\n]`);
      expect(entries).toEqual(values.map((value, index) => ({ place: `line ${index + 2}`, value })));
    }),
    { seed: 1 },
  );
});

test('a lone surrogate in a patch stands for a byte', () => {
  const bytes = patchBytes({ instance_id: 'a', model_patch: '\udce9é💩' });
  expect(bytes).toEqual(Buffer.concat([Buffer.of(0xe9), Buffer.from('é💩')]));
});
