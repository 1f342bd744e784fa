import { expect, test } from 'vitest';
import { openDataset } from '../../../index.js';
import { carve, extractCli } from '../../support/extraction.js';
import { DISCOUNT, repositoryOf, shop } from '../../support/shop.js';
import { mockServer, says } from './mock-server.js';

const undocumented = { ...shop, 'shop/prices.py': shop['shop/prices.py'].replace(/ +""".*"""\n/, '') };
const DESCRIPTION = 'Takes a share off a price, and drops any fraction.';

async function fullStatement(answer: object | string) {
  const { baseUrl } = await mockServer(says(answer));
  const flags = ['--model', 'mock', '--model-url', baseUrl];
  const { dataset, task, stderr } = await carve(await repositoryOf(undocumented), DISCOUNT, flags);
  return { stderr, full: (await (await openDataset(dataset)).taskFiles(task)).specs.full };
}

test("a model's description of undocumented code is in the statement", async () => {
  const { full } = await fullStatement({ subjects: [], description: DESCRIPTION });
  expect(full).toContain(`\`discounted\`: ${DESCRIPTION}`);
});

test('nonsense gives a warning, and the task all the same', async () => {
  const { full, stderr } = await fullStatement('As a language model…');
  expect(stderr).toContain('The model mock was of no help with discounted');
  expect(full).toContain('def discounted(price, percent)');
});

test('a model that says no file is about a definition keeps it from being proposed', async () => {
  const renamed = {
    ...shop,
    'tests/test_discounts.py': '',
    'tests/test_prices.py': shop['tests/test_discounts.py'],
  };
  const args = ['--repo', await repositoryOf(renamed), '--min-lines', '3', '--dry-run'];
  const { baseUrl } = await mockServer(says({ subjects: [] }));
  expect((await extractCli(args)).stdout).toContain('discounted');
  expect((await extractCli([...args, '--model', 'mock', '--model-url', baseUrl])).stdout).not.toContain(
    'discounted',
  );
});
