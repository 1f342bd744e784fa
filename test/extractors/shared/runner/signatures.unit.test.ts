import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { readOutcomes } from '../../../../extractors/shared/runner/outcomes.js';
import { textFile } from '../../../../tree/tree.js';

function signed(key: string, ids: string[]): string[] {
  let mac = '';
  return ids.map((id) => {
    const json = JSON.stringify({ event: 'result', id, outcome: 'passed', seconds: 0, problem: null });
    mac = createHmac('sha256', key)
      .update(mac + json)
      .digest('hex');
    return `${mac} ${json}\n`;
  });
}
const [a, b, c] = signed('key', ['a', 'b', 'c']);

test.each([
  ['whole', [a, b, c], 'abc', false],
  ['cut off by a kill', [a, b.slice(0, 80)], 'a', false],
  ['without a line', [a, c], 'a', true],
  ['with a changed line', [a, b.replace('"b"', '"x"'), c], 'a', true],
  ['with an unsigned line', [a, b.slice(65)], 'a', true],
  ['under another key', signed('other', ['a']), '', true],
])('results that are %s', (_, lines, counted, isForged) => {
  const { results, notices } = readOutcomes(textFile(lines.join('')), (problem) => problem, 'key');
  expect([[...results.keys()].join(''), notices.length > 0]).toEqual([counted, isForged]);
});
