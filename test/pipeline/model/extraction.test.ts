import { expect, test } from 'vitest';
import { extractCli } from '../../support/extraction.js';
import { repositoryOf, shop } from '../../support/shop.js';
import { mockServer, says } from './mock-server.js';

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
