import { expect, test } from 'vitest';
import { openDataset } from '../../../index.js';
import { extractRepository } from '../../support/extraction.js';
import { repositoryOf } from '../../support/shop.js';
import { expectSound } from '../../support/soundness.js';

const testsOf = (name: string, cases: [call: string, result: string][]) =>
  cases
    .map(([call, result], n) => `\n\ndef test_${name}_${n}():\n    assert ${call} == ${result}\n`)
    .join('');

const files = {
  'shop/__init__.py': '',
  'shop/web.py': `class Router:
    def __init__(self, prefix):
        self.prefix = prefix
        self.views = {}

    def get(self, path):
        return lambda view: self.views.setdefault(self.prefix + path, view)

    def request(self, path, **query):
        return self.views[path](**query) if path in self.views else 404
`,
  'shop/coins.py': 'def quote(amount):\n    return int(amount)\n',
  'shop/app.py': `from shop import coins
from shop.web import Router

router = Router(prefix="/api")
RATES = {"parcel": 2}


@router.get("/health")
def health():
    return coins.quote(200) if RATES else 500


def kilograms(grams):
    return -(-grams // 1000)


@router.get("/postage")
def quote(grams):
    """Two coins for each kilogram that is begun."""
    return coins.quote(RATES.get("parcel") * kilograms(grams))
`,
  'shop/cli.py': `import argparse


def show_version(args):
    return 1


def run_discount(args):
    """The price less a percentage of it, rounded down."""
    remaining = 100 - args.percent
    scaled = args.price * remaining
    return scaled // 100


def main(line):
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers()
    commands.add_parser("version").set_defaults(run=show_version)

    reduce = commands.add_parser("reduce")
    reduce.add_argument("price", type=int)
    reduce.add_argument("--percent", type=int, default=10)
    reduce.set_defaults(run=run_discount)

    args = parser.parse_args(line.split())
    return args.run(args)
`,
  'tests/test_web.py': `from unittest.mock import patch

from shop.app import router


@patch("os.environ.get", {}.get)
def test_parcel_3():
    assert router.request("/api/postage", grams=1) == 2
${testsOf('up', [['router.request("/api/health")', '200']])}${testsOf(
  'parcel',
  [0, 1, 2].map((n) => [`router.request("/api/postage", grams=${n}000)`, `${2 * n}`]),
)}`,
  'tests/test_shell.py': `from shop.cli import main\n${testsOf('about', [['main("version")', '1']])}${testsOf(
    'sale',
    [
      ['main("reduce 50")', '45'],
      ['main("reduce 50 --percent 50")', '25'],
      ['main("reduce 99")', '89'],
    ],
  )}`,
};

test('a route and a command become tasks, though no test names their code', async () => {
  const { repo, dataset, tasks } = await extractRepository(await repositoryOf(files), ['--min-lines', '5']);
  const stored = await openDataset(dataset);
  const taskOf = async (title: string) => {
    const task = tasks.find((each) => each.title === title);
    if (!task) throw new Error(`The titles are: ${tasks.map((each) => each.title).join('; ')}`);
    return stored.taskFiles(task);
  };

  const route = await taskOf('Add the GET /api/postage route');
  expect(route.task.removed.map(({ name }) => name)).toEqual(['kilograms', 'quote']);
  expect(route.task.fail_to_pass.toSorted()).toEqual(
    [0, 1, 2, 3].map((n) => `tests/test_web.py::test_parcel_${n}`),
  );
  expect(route.specs['fuzzy-1']).toContain('Please add the route `GET /api/postage`.');
  expect(route.specs.full).toContain('It can use `quote` in `shop/coins.py` and `RATES` in `shop/app.py`.');
  // The test replaces another `get` than the one that the route calls.
  expect(route.specs.full).not.toMatch(/tests replace|can be replaced/);

  const command = await taskOf('Add the reduce command');
  expect(command.specs['fuzzy-1']).toContain('`run_discount` is run as the command `reduce`.');
  expect(command.specs['fuzzy-1']).toContain('reduce.add_argument("--percent", type=int, default=10)');
  expect(command.goldPatch.toString()).toContain('+    reduce = commands.add_parser("reduce")');
  await expectSound({ repo, dataset, task: command.task });
});
