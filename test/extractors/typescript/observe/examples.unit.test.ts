import { expect, test } from 'vitest';
import { transcribe } from '../../../../extractors/typescript/observe/examples.js';
import { quote } from '../../../../extractors/typescript/probe/observe/values.js';

function shown(text: string) {
  const step = {
    kind: 'question' as const,
    code: 'tree()',
    declares: [],
    reads: new Set<string>(),
    logs: false,
  };
  return transcribe(step, { value: quote(text), error: '', logged: [], probes: [] });
}

test('a text of many lines is shown by its lines', () => {
  expect(shown('a\n  b\n  c')).toBe("tree();\n// => 'a\\n' +\n//    '  b\\n' +\n//    '  c'");
  expect(shown('a\nb')).toBe("tree(); // => 'a\\nb'");
});

test.each(["C:\\new\n\\\nit's\n", '"a"\r\n\n\'b\'\n\n'])('and is still the same value: %j', (text) => {
  const code = shown(text)
    .replace(/^.*\n\/\/ =>/, '')
    .replaceAll('\n//', '');
  expect(new Function(`return ${code}`)()).toBe(text);
});
