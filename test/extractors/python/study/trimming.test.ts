import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';
import { showSetUp } from '../../../../extractors/python/settings/shared-set-up.js';
import { writeTree } from '../../../../tree/disk.js';
import { scratchFolder, treeOf } from '../../../support/git-fixtures.js';

const SHOP = `import logging
log = logging.getLogger("shop")
sold = []
def sell(item):
    sold.append(item)
    if not item:
        log.warning("nothing sold")
    return len(sold)
`;

const TRIM = `
import ast, sys
from featcarve_probe.examples.observations import to_steps
from featcarve_probe.examples.repetition import with_few_alike
from featcarve_probe.examples.replay import replay
from featcarve_probe.examples.trimming import trim

script = [step for statement in ast.parse(sys.argv[1]).body for step in to_steps(statement)]
play = lambda steps: replay(steps, {"shop.py": [[4, 8]]})
for _, statement in trim(with_few_alike(script, play), play):
    print(ast.unparse(statement))
`;

const selling = (item: string) => `from unittest import mock
with mock.patch.object(shop.log, 'warning') as mock_warning:
    count = shop.sell('${item}')
assert count == 1
mock_warning.assert_called()`;

const sales = (items: Iterable<string>) => [...items].map((item) => `shop.sell('${item}')`);

test.for<[string, string, string[]]>([
  ['loses a patch on a logger that stays silent', selling('tea'), ["shop.sell('tea')"]],
  [
    'keeps one on a logger that is called',
    selling(''),
    [...selling('').split('\n').slice(0, 3), 'count', 'mock_warning.call_args_list'],
  ],
  [
    'loses a value that nothing reads',
    "log = shop.log.getChild('a')\nassert shop.sell('tea')",
    ["shop.sell('tea')"],
  ],
  [
    'asks once for what several checks look at',
    "count = str(shop.sell('tea'))\nassert '1' in count\nassert count.strip()\nassert '2' not in count",
    ["count = str(shop.sell('tea'))", 'count', 'count.strip()'],
  ],
  [
    'keeps an unread value whose making changes an answer',
    "first = shop.sell('jam')\nassert shop.sell('tea')",
    ["first = shop.sell('jam')", "shop.sell('tea')"],
  ],
  [
    'keeps three of many alike steps',
    `${sales('abcde').join('\n')}\nassert shop.sold`,
    [...sales('abc'), 'shop.sold'],
  ],
  [
    'keeps them all if a later one runs another line',
    `${sales([...'abcd', '']).join('\n')}\nassert shop.sold`,
    [...sales([...'abcd', '']), 'shop.sold'],
  ],
])('a session %s', async ([, source, trimmed]) => {
  const cwd = scratchFolder();
  await writeTree(cwd, treeOf({ 'shop.py': SHOP }));
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  const { stdout } = await execa('python3', ['-c', TRIM, `import shop\n${source}`], { cwd, env });
  expect(stdout.split('\n')).toEqual(['import shop', ...trimmed]);
});

test('a name that tests import from a package and from its module is imported once', () => {
  expect(
    showSetUp(['from shop.till import Till', 'from shop import Till', 'from shop.till import Coin']),
  ).toBe('```pycon\n>>> from shop import Till\n>>> from shop.till import Coin\n```');
});
