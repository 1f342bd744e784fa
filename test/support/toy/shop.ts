// Toy source for tests to build on.

function block(header: string, body: readonly string[]): string {
  return `${header} {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}

export const exported = (name: string, ...body: string[]): string => block(`export fn ${name}`, body);
export const helper = (name: string, ...body: string[]): string => block(`fn ${name}`, body);
export const onLoad = (name: string, ...body: string[]): string => block(`onload ${name}`, body);

/** Tests with one body, named `<name>1`, `<name>2` and so on. */
export function tests(count: number, name: string, ...body: string[]): string {
  return Array.from({ length: count }, (_, index) => block(`test ${name}${index + 1}`, body)).join('');
}

/** Lines that do nothing, and that no function of another name has. */
export function filler(name: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${name}.step${index}()`);
}

/** A function in a file of its own, with three tests beside it. It has `lines` lines in all. */
export function feature(name: string, lines = 10, folder = 'src'): Record<string, string> {
  return {
    [`${folder}/${name}.toy`]: exported(name, ...filler(name, lines - 3), `say "${name} is done"`),
    [`${folder}/${name}.test.toy`]: tests(3, `${name}Works`, `call ${name}`, `expect "${name} is done"`),
  };
}

export const DISCOUNT_BODY = ['call roundDown', ...filler('discount', 5), 'say "ten percent off"'];
export const ROUND_DOWN = helper('roundDown', 'say "rounded"');
export const DISCOUNT_TESTS = [1, 2, 3].map((number) => `src/discount.test.toy::discountApplies${number}`);
export const SHIPPING_TESTS = [1, 2, 3].map((number) => `src/shipping.test.toy::shippingWorks${number}`);

/** Two features that have nothing to do with each other. `discount` has a private helper. */
export const shop = {
  'src/discount.toy': exported('discount', ...DISCOUNT_BODY) + ROUND_DOWN,
  'src/discount.test.toy': tests(3, 'discountApplies', 'call discount', 'expect "ten percent off"'),
  ...feature('shipping'),
};
