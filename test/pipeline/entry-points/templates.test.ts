import { expect, test } from 'vitest';
import { openDataset } from '../../../index.js';
import { extractRepository } from '../../support/extraction.js';
import { repositoryOf } from '../../support/shop.js';
import { expectSound } from '../../support/soundness.js';

const testsOf = (name: string, check: (n: number) => string) =>
  [1, 2, 3].map((n) => `\n\ndef test_${name}_${n}():\n    assert ${check(n)}\n`).join('');

const files = {
  'shop/__init__.py': '',
  'shop/web.py': `import re
from pathlib import Path


class App(dict):
    def route(self, path):
        return lambda view: self.setdefault(path, view)


def render(name, **values):
    text = (Path(__file__).parent / "templates" / name).read_text()
    return re.sub(r"{{ (\\w+) }}", lambda field: str(values[field[1]]), text)
`,
  'shop/app.py': `from shop.web import App, render


def create_app():
    app = App()

    @app.route("/")
    def home():
        return render("home.html")

    @app.route("/bill")
    def bill(coins):
        """Shows the total, with a tax of as much again."""
        return render("bill.html", total=2 * coins), render("badge.html", coins=coins)

    return app
`,
  'shop/templates/home.html': 'Welcome\n',
  'shop/templates/bill.html': '<h1>Amount due</h1>\n<p>{{ total }}</p>\n<small>Come again soon</small>\n',
  'shop/templates/badge.html': '<b class="coins">{{ coins }}</b>\n',
};

async function extractBill(check: (n: number) => string) {
  const suite = `from shop.app import create_app\n\n\ndef get(path, **query):\n    return create_app()[path](**query)\n${testsOf('home', () => 'get("/")')}${testsOf('bill', check)}`;
  const source = await repositoryOf({ ...files, 'tests/test_pages.py': suite });
  const flags = [
    '--min-lines',
    '4',
    '--feature',
    'shop/app.py::create_app.bill',
    '--levels',
    '1',
    '--mutants',
    '2',
  ];
  const { repo, dataset, tasks } = await extractRepository(source, flags);
  const [task] = tasks;
  if (!task) throw new Error('No task was made');
  return { repo, dataset, ...(await (await openDataset(dataset)).taskFiles(task)) };
}

test('a template goes with a factory’s view, unless the tests need its markup', async () => {
  const { repo, dataset, task, specs, goldPatch } = await extractBill((n) => {
    const pages = `get("/bill", coins=${n})`;
    return n === 3
      ? `'<b class="coins">3</b>' in ${pages}[1]`
      : `"Amount due" in ${pages}[0] and "${2 * n}" in ${pages}[0]`;
  });
  expect(goldPatch.toString()).toContain('+<h1>Amount due</h1>');
  expect(goldPatch.toString()).not.toContain('+<b class');
  expect(task.size.files).toBe(2);
  expect(specs['fuzzy-1']).toContain('`create_app.bill` uses the new template `shop/templates/bill.html`.');
  expect(specs['fuzzy-1']).toContain(
    '`create_app.bill` uses the existing template `shop/templates/badge.html`.',
  );
  expect(specs.full).toContain('`shop/templates/bill.html` shows `total`. It says `Amount due`.');
  expect(specs.full).not.toContain('Come again');
  await expectSound({ repo, dataset, task });
});
