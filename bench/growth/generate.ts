import { type Tree, textFile } from '../../tree/tree.js';

const FEATURES_IN_MODULE = 3;
const HELPERS = 3;
const TESTS = 4;
const MODULES_IN_PACKAGE = 10;

const CORE = `def clamp(value):
    return max(0, min(value, 10**9))


def identity(value):
    return value
`;

/** A different word for every number. */
function word(number: number): string {
  return [...number.toString(13).padStart(4, '0')]
    .map((digit) => `${'bcdfghjklmnpt'[Number.parseInt(digit, 13)]}u`)
    .join('');
}

function range(length: number, from = 0): number[] {
  return Array.from({ length }, (_, index) => from + index);
}

function feature(name: string): string {
  const steps = range(8).map((step) => `    value = clamp(value + ${step})\n`);
  const helpers = range(HELPERS).map((index) => `_${name}_step${index}`);
  return [
    ...helpers.map((helper) => `def ${helper}(value):\n${steps.join('')}    return value\n`),
    `def parse_${name}(value):\n    """Adds up."""\n${helpers.map((helper) => `    value = ${helper}(value)\n`).join('')}    return value\n`,
  ].join('\n\n');
}

function tests(name: string): string[] {
  return range(TESTS).map(
    (value) =>
      `def test_${name}_${value}():\n    assert parse_${name}(identity(${value})) == ${value + 84}\n`,
  );
}

/** A project with about this many functions, and as many tests. All of them lean on one core module. */
export function generateProject(functions: number): Tree {
  const files = new Map([
    ['grown/__init__.py', ''],
    ['grown/core.py', CORE],
  ]);
  for (const module of range(Math.round(functions / (FEATURES_IN_MODULE * (HELPERS + 1))))) {
    const [folder, file] = [`part${Math.floor(module / MODULES_IN_PACKAGE)}`, `unit${module}`];
    const names = range(FEATURES_IN_MODULE, module * FEATURES_IN_MODULE).map(word);
    const imports = `from grown.core import identity\nfrom grown.${folder}.${file} import ${names.map((name) => `parse_${name}`).join(', ')}\n`;
    files.set(`grown/${folder}/__init__.py`, '');
    files.set(
      `grown/${folder}/${file}.py`,
      ['from grown.core import clamp\n', ...names.map(feature)].join('\n\n'),
    );
    files.set(`tests/test_${file}.py`, [imports, ...names.flatMap(tests)].join('\n\n'));
  }
  return new Map([...files].map(([path, text]) => [path, textFile(text)]));
}
