import { expect, test } from 'vitest';
import { readOptions } from '../../../../extractors/python/syntax/options.js';

test.for([
  [
    '"-n", "--count", type=int, default=3, metavar="N", help=("How many. " "One each. (default: %(default)s)")',
    '`-n`, `--count` (`type=int`, `default=3`): How many. One each.',
  ],
  ['"size", choices=["s", "m"], default=sizes[0], help=f"Up to {most}"', '`size` (`choices=["s", "m"]`)'],
  ['"--only", type=lambda text: text.split(",")', '`--only`'],
  ['*names', ''],
])('the option %s is told without what its function works out', ([given, summary]) => {
  expect(readOptions(`parser.add_argument(${given})`)).toEqual([{ code: given, summary }]);
});
