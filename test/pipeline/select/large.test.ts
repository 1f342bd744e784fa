import { expect, test } from 'vitest';
import { extractRepository } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';

const FORMATS = ['csv', 'html', 'latex'];

const STEPS = 100;

/** Without literals, each of which would be tried as a choice. */
const writer = (format: string) =>
  `def write_${format}(total):\n    ${format}_0 = total\n${Array.from({ length: STEPS }, (_, step) => `    ${format}_${step + 1} = ${format}_${step} + total\n`).join('')}    return ${format}_${STEPS}\n`;

const writerTests = (format: string) =>
  `from shop.formats.${format} import write_${format}\n${[1, 2, 3]
    .map(
      (total) =>
        `\n\ndef test_${format}_${total}():\n    assert write_${format}(${total}) == ${total * (STEPS + 1)}\n`,
    )
    .join('')}`;

test('a folder of plug-ins becomes one large task, whose parts are tasks too', async () => {
  const repo = await repositoryOf({
    ...shop,
    'shop/formats/__init__.py': '',
    'shop/export.py': `def export(kind, total):
${FORMATS.map((format) => `    if kind == "${format}":\n        from shop.formats.${format} import write_${format}\n\n        return write_${format}(total)\n`).join('')}`,
    ...Object.fromEntries(FORMATS.map((format) => [`shop/formats/${format}.py`, writer(format)])),
    ...Object.fromEntries(FORMATS.map((format) => [`tests/test_${format}.py`, writerTests(format)])),
  });
  const [large, ...parts] = (await extractRepository(repo, [])).tasks;

  expect(large).toMatchObject({
    title: 'Add the modules of shop.formats',
    size: { files: 3 },
  });
  expect(large?.id).toContain('.formats.');
  expect(large?.fail_to_pass).toHaveLength(9);
  expect(parts.map(({ size, parts }) => [size.files, parts])).toEqual(FORMATS.map(() => [1, []]));
  expect(large?.parts).toEqual(parts.map(({ id }) => id).sort());
});
