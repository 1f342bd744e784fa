import { expect, test } from 'vitest';
import { verifiedDiscount } from '../../support/toy/pipeline.js';
import { shop } from '../../support/toy/shop.js';

const statementWith = async (files: Record<string, string>) =>
  (await verifiedDiscount({ ...shop, ...files })).statement;

test("a guide's section gives the purpose and the behaviour, less what needs its page", async () => {
  const { specs, facts } = await statementWith({
    'README.md': `## discount(basket)

Takes a tenth off every basket.

### Notes

The price is always rounded down. See the table below.

It calls \`roundDown\` for that purpose.

### Licence

You may copy all of it.

## shipping()

Adds the cost of the parcel.
`,
  });
  expect(specs['fuzzy-1']).toContain('As `README.md` puts it: “Takes a tenth off every basket.”');
  expect(specs.full.match(/a tenth off/g)).toHaveLength(1);
  expect(specs.full).toContain('\nThe price is always rounded down.\n');
  expect(specs.full).not.toMatch(/below|roundDown|copy|parcel/);
  expect(facts.find(({ text }) => text.startsWith('The price'))?.documented).toBe('README.md');
});

test.each([
  ['an everyday word', 'README.md', '## discount'],
  ["another class's method", 'README.md', '## `Voucher.discount()`'],
  ['in a page for maintainers', 'CONTRIBUTING.md', '## `discount()`'],
])('a heading is not its section if it is %s', async (_, file, heading) => {
  const { specs } = await statementWith({ [file]: `${heading}\n\nAsk the manager for one.\n` });
  expect(specs.full).not.toContain('manager');
});
