import { expect, it } from 'vitest';
import { readTitles } from '../../../pipeline/statement/facts/test-titles.js';

it.each([
  [['fill', 'rounds only the total'], 'it rounds only the total'],
  [['res', 'when maxAge is given', 'should set Expires'], 'when `maxAge` is given, it should set Expires'],
  [['Duration#plus adds fractions.'], '`Duration#plus` adds fractions'],
  [['should escape <b> in {{ a | raw }}'], 'it should escape `<b>` in `{{ a | raw }}`'],
])('makes a sentence of %j', (titles, text) => {
  expect(readTitles(titles)).toEqual({ text, isSentence: true });
});

it('takes a label for the name of a case', () => {
  expect(readTitles(['anchors', 'circular reference'])).toEqual({
    text: 'circular reference',
    isSentence: false,
  });
});

it.each([[['refuses %s']], [['a', undefined]], [[undefined, 'returns the same value']]])(
  'says nothing of the computed %j',
  (titles) => {
    expect(readTitles(titles)).toBeUndefined();
  },
);
