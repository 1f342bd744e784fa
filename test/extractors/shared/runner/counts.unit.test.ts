import { expect, test } from 'vitest';
import { CountReader } from '../../../../extractors/shared/runner/counts.js';

test('a count is read once, however its bytes arrive', () => {
  const counts: number[][] = [];
  const reader = new CountReader((...count) => counts.push(count));
  for (const byte of Buffer.from(`é[${reader.mark} 1/12]noise[${reader.mark} 10/12]more`))
    reader.onOutput('stderr', Buffer.of(byte));
  expect(counts).toEqual([
    [1, 12],
    [10, 12],
  ]);
});
