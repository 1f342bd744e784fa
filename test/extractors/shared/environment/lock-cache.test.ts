import { randomUUID } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { lockOnce, type Warn } from '../../../../extractors/shared/environment/lock-cache.js';
import { treeOf } from '../../../support/git-fixtures.js';

it('locks once for the same inputs, and gives the warnings each time', async () => {
  const record = { lock: 'a==1', generated: treeOf({ 'version.txt': '1' }) };
  const lock = vi.fn(async (warn: Warn) => {
    warn('b is left out');
    warn('b is left out');
    return record;
  });
  const [inputs, warn] = [randomUUID(), vi.fn()];
  await lockOnce(inputs, warn, lock);
  expect(await lockOnce(inputs, warn, lock)).toEqual(record);
  expect(lock).toHaveBeenCalledOnce();
  expect(warn.mock.calls).toEqual([['b is left out'], ['b is left out']]);
});
