import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readCodebase } from '../../../../extractors/typescript/codebase.js';
import { findInvalid } from '../../../../extractors/typescript/edit/invalid.js';
import { applyEdits } from '../../../../tree/tree.js';
import { codebaseOf, idsOf, treeOf } from './codebase.js';

const FORMS: ((name: string, end: string) => string)[] = [
  (name) => `export function ${name}() {\n  return '😀 é'\n}`,
  (name, end) => `export const ${name} = async <T,>(x: T) =>\n  \`𝒳\n\n\${x}\`${end}`,
  (name, end) => `export function ${name}(a: 1): 1${end}\nexport function ${name}(a: unknown) {}`,
  (name) => `@sealed\nexport class ${name} {\n  /* 👩‍💻 */ a = 1\n\n  b() {}\n}`,
  (name) => `export interface ${name} {\n  a: 1\n}`,
  (name, end) => `const ${name} = {\n  a() {},\n  b: /}/,\n}${end} // ✓`,
  (name, end) => `function ${name}() {}\n\n${name}.prototype.a = () => <b>𝒳</b>${end}`,
];
const COMMENTS = ['', '// 😀 Note.\n', '/** Doc. */\n', '/*\n 😀\n\n Note.\n*/\n'];

const part = fc.record({
  form: fc.constantFrom(...FORMS),
  comment: fc.constantFrom(...COMMENTS),
  goes: fc.boolean(),
});
const style = fc.record({
  newline: fc.constantFrom('\n', '\r\n'),
  start: fc.constantFrom('', '\uFEFF', '#!/usr/bin/env node\n\n'),
  end: fc.constantFrom('', ';'),
});

it('leaves, byte for byte, the file that would have been written without the definitions', () => {
  const property = fc.property(
    fc.array(part, { minLength: 1, maxLength: 6 }),
    fc.nat(),
    style,
    (parts, place, { newline, start, end }) => {
      const blocks = parts.map(({ form, comment, goes }, index) => ({
        goes,
        name: `n${index}`,
        text: comment + form(`n${index}`, end),
      }));
      blocks.splice(place % (blocks.length + 1), 0, {
        goes: false,
        name: 'kept',
        text: `export const kept = '😀'${end}`,
      });
      const write = (some: typeof blocks) =>
        `${start}${some.map(({ text }) => text).join('\n\n')}\n`.replaceAll('\n', newline);
      const files = { 'a.tsx': write(blocks) };
      const codebase = codebaseOf(files);
      const remove = idsOf(
        codebase,
        blocks.flatMap(({ goes, name }) => (goes ? name : [])),
      );
      const after = applyEdits(treeOf(files), codebase.cut({ remove, stub: new Set() }));
      expect(after.get('a.tsx')?.bytes.toString()).toBe(write(blocks.filter(({ goes }) => !goes)));
    },
  );
  fc.assert(property, { seed: 17, numRuns: 200 });
});

it('keeps a list of imports valid, however it is laid out', () => {
  const gap = fc.constantFrom(', ', ',\n  ', '\n  , ', ', // a, b\n  ', ', /* }\n\n */ ');
  const item = fc.record({ gap, goes: fc.boolean() });
  const property = fc.property(
    fc.array(item, { minLength: 1, maxLength: 6 }),
    fc.constantFrom('', ',', ',\n', '\n'),
    fc.boolean(),
    (items, tail, hasDefault) => {
      const list = items.map(({ gap }, index) => `${index > 0 ? gap : ''}i${index}`).join('');
      const users = items.map((_, index) => `export const n${index} = i${index}\n`).join('');
      const files = {
        'a.js': `import ${hasDefault ? 'd, ' : ''}{\n  ${list}${tail}} from 'x'\n${users}export const kept = 1\n`,
      };
      const codebase = codebaseOf(files);
      const remove = idsOf(
        codebase,
        items.flatMap(({ goes }, index) => (goes ? `n${index}` : [])),
      );
      const after = applyEdits(treeOf(files), codebase.cut({ remove, stub: new Set() }));
      expect(findInvalid(after, ['a.js'])).toEqual(new Map());
      const imported = `${after.get('a.js')?.bytes}`.split('export')[0]?.match(/\bi\d/g) ?? [];
      expect([...imported]).toEqual(items.flatMap(({ goes }, index) => (goes ? [] : `i${index}`)));
    },
  );
  fc.assert(property, { seed: 17, numRuns: 200 });
});

it('keeps bytes that are not UTF-8', () => {
  const write = (text: string) =>
    new Map([['a.js', { bytes: Buffer.from(text, 'latin1'), mode: 'executable' as const }]]);
  const { cut } = readCodebase(write("const a = 'é'\nconst b = 'ü'\nconst c = 'ß'\n"), {
    tests: [],
    ranFiles: new Set(),
  });
  expect(cut({ remove: new Set(['a.js::b']), stub: new Set() })).toEqual(
    write("const a = 'é'\nconst c = 'ß'\n"),
  );
});
