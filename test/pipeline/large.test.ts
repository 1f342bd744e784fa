import { expect, test } from 'vitest';
import { extractRepository } from '../support/extraction.js';
import { repositoryOf, shop } from '../support/shop.js';

const FORMATS = ['csv', 'html', 'latex'];

const writer = (format: string) =>
  `def write_${format}(total):\n${Array.from({ length: 210 }, (_, step) => `    total += len("${format}") * ${step}\n`).join('')}    return total\n`;

const writerTests = (format: string) =>
  `from shop.formats.${format} import write_${format}\n${[0, 1, 2]
    .map(
      (total) =>
        `\n\ndef test_${format}_${total}():\n    assert write_${format}(${total}) == ${total + format.length * 21945}\n`,
    )
    .join('')}`;

const others = Array.from(
  { length: 14 },
  (_, n) => `\n\ndef test_total_${n}():\n    assert total([${n}]) == ${n}\n`,
);

test('a folder of plug-ins becomes one large task, whose parts are tasks too', async () => {
  const repo = await repositoryOf({
    ...shop,
    'tests/test_totals.py': `from shop.prices import total\n${others.join('')}`,
    'shop/formats/__init__.py': '',
    'shop/export.py': `def export(kind, total):
${FORMATS.map((format) => `    if kind == "${format}":\n        from shop.formats.${format} import write_${format}\n\n        return write_${format}(total)\n`).join('')}`,
    ...Object.fromEntries(FORMATS.map((format) => [`shop/formats/${format}.py`, writer(format)])),
    ...Object.fromEntries(FORMATS.map((format) => [`tests/test_${format}.py`, writerTests(format)])),
  });
  const [large, ...parts] = (await extractRepository(repo, [])).tasks;

  expect(large).toMatchObject({
    title: expect.stringMatching(/^Add the modules shop\.formats\./),
    size: { files: 3 },
  });
  expect(large?.id).toContain('.formats.');
  expect(large?.fail_to_pass).toHaveLength(9);
  expect(parts.map(({ size, parts }) => [size.files, parts])).toEqual(FORMATS.map(() => [1, []]));
  expect(large?.parts).toEqual(parts.map(({ id }) => id).sort());
});

test('a large task takes the code that only it uses, but not what the guides teach', async () => {
  const unitTest = (name: string) => `\n\ndef test_${name}():\n    assert text.${name}(1) == 1\n`;
  const sheet = (format: string) =>
    writer(format).replace('return total', 'return text.padded(text.trimmed(total))');
  const repo = await repositoryOf({
    ...shop,
    'README.md': 'Call `trimmed` to tidy a total.\n',
    'tests/test_totals.py': `from shop.prices import total\n${others.join('')}`,
    'shop/text.py': 'def padded(total):\n    return total\n\n\ndef trimmed(total):\n    return total\n',
    'tests/test_text.py': `from shop import text\n${unitTest('padded')}${unitTest('trimmed')}`,
    'shop/sheets.py': `from shop import text\n\n\n${sheet('csv').replace('\n', `\n${'    total += 0\n'.repeat(400)}`)}`,
    'tests/test_sheets.py': writerTests('csv').replace('shop.formats.csv', 'shop.sheets'),
  });
  const { tasks } = await extractRepository(repo, []);
  const large = tasks.find(({ size }) => size.files > 1);
  expect(large?.removed.map(({ name }) => name)).toEqual(['write_csv', 'padded']);
  expect(large?.fail_to_pass).toContain('tests/test_text.py::test_padded');
  expect(large?.pass_to_pass).toContain('tests/test_text.py::test_trimmed');
});
