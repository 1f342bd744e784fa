import type { FileReplacement } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { argumentFor, type Callable, type Parameter } from './callables.js';
import { calleeOf, type Feature } from './feature.js';
import { indentOf, quoted } from './layout.js';

const MAX_CALL = 90;

export interface Guard {
  condition: string;
  error: string;
  message: string;
  /** An argument that it refuses. */
  refused: string;
}

/** A test, and a call that it could make with the refused argument. */
interface Misuse {
  test: Site;
  call: string;
  addedImport?: FileReplacement;
}

/** Has a test that runs the callable end in a call which the guard refuses. */
export function addCheck(
  feature: Feature,
  callable: Callable,
  guard: Guard & Parameter,
): FileReplacement[] | undefined {
  const { definition } = callable;
  const ranBy = new Set(definition.descendants.flatMap((site) => [...feature.testsAt(site)]));
  const tests = feature
    .tests('function_definition')
    .filter((test) => ranBy.has(feature.ownerOf(test).id) && test.scope?.type !== 'function_definition');
  const misuses = [
    ...repeatedCalls(feature, tests, callable, guard),
    ...newCalls(feature, tests, callable, guard),
  ];
  for (const misuse of misuses) {
    const edits =
      misuse.call.length <= MAX_CALL && !misuse.call.includes('\n') && appendCheck(definition, misuse, guard);
    if (edits) return misuse.addedImport ? [...edits, misuse.addedImport] : edits;
  }
  return undefined;
}

/** The tests' own calls, with one argument changed. The shortest come first. */
function repeatedCalls(
  feature: Feature,
  tests: readonly Site[],
  { callee }: Callable,
  guard: Guard & Parameter,
): Misuse[] {
  const calls = feature.tests('call').filter((call) => calleeOf(call) === callee);
  return calls
    .sort((a, b) => a.text.length - b.text.length)
    .flatMap((call) => {
      const { scope: test, text, node, ancestors } = call;
      if (
        !test ||
        !tests.includes(test) ||
        ancestors.some(({ type }) => /comprehension|generator|lambda/.test(type))
      )
        return [];
      const given = argumentFor(call, guard)?.value.node;
      const changed = given
        ? text.slice(0, given.start - node.start) + guard.refused + text.slice(given.end - node.start)
        : text.replace(/(\()?,?\s*\)$/, (_, open) => `${open ?? ', '}${guard.name}=${guard.refused})`);
      return { test, call: changed };
    });
}

/** Where tests reach it only through other code, a fixture or a decorator. Its other arguments must be optional, or texts. */
function newCalls(
  { request }: Feature,
  tests: readonly Site[],
  callable: Callable,
  guard: Guard & Parameter,
): Misuse[] {
  const { callee, parameters, owner, definition } = callable;
  const needed = parameters.filter(({ name, site }) => name === guard.name || !site.field('value'));
  const isMethod = owner.parent !== undefined && !/^\w+\.__init__$/.test(owner.name);
  // What a decorator has made of it, such as a route, is not called like a function.
  const isDecorated = definition.parent?.type === 'decorated_definition';
  if (
    isMethod ||
    isDecorated ||
    needed.some(({ name, site }) => name !== guard.name && site.field('type')?.text !== 'str')
  )
    return [];
  const plain = (text: string): string => text.toLowerCase().replaceAll('_', '');
  const isAbout = (test: Site): number => Number(plain(test.text).includes(plain(callee)));
  const module = request.moduleOf(owner.file);
  return tests
    .toSorted((a, b) => isAbout(b) - isAbout(a) || a.text.length - b.text.length)
    .flatMap((test) => {
      const given = needed.map(({ name, place, site }, index) => {
        const value = name === guard.name ? guard.refused : quoted(test, 'text');
        return place === index && (index === 0 || !site.field('value')) ? value : `${name}=${value}`;
      });
      const spelt = spellingIn(test, module, callee);
      const call = `${spelt ?? callee}(${given.join(', ')})`;
      if (spelt) return { test, call };
      const line = `${test.file.source.newline}from ${module} import ${callee}`;
      const last = importsOf(test).at(-1);
      return last ? { test, call, addedImport: atEndOf(last, line) } : [];
    });
}

function importsOf({ file }: Site): Site[] {
  return file.sites[0]?.parts.filter(({ type }) => /^import_(from_)?statement$/.test(type)) ?? [];
}

/** How a test's file can name a definition, with the imports that it has. */
function spellingIn(test: Site, module: string, name: string): string | undefined {
  const bound = new Set(
    importsOf(test).flatMap(({ text }) => text.replace(/^.*?\bimport\b/s, '').match(/[\w.]+/g) ?? []),
  );
  if (bound.has(name)) return name;
  const dotted = test.file.ofType('attribute').map(({ text }) => text);
  const own = `${module.split('.').at(-1)}.${name}`;
  return [...dotted, own].find(
    (text) => text.endsWith(`.${name}`) && bound.has(text.slice(0, -name.length - 1)),
  );
}

function appendCheck(definition: Site, { test, call }: Misuse, guard: Guard): FileReplacement[] | undefined {
  const last = test.field('body')?.parts.at(-1);
  const isAwaited = definition.text.startsWith('async');
  if (!last || last.type === 'return_statement' || (isAwaited && !test.text.startsWith('async')))
    return undefined;
  const isLazy = definition.descendants.some((site) => site.type === 'yield' && site.scope === definition);
  const { source } = test.file;
  const pattern = quoted(test, guard.message);
  const usesUnittest = /\bself\.assert/.test(test.text);
  const raises = /^from pytest import .*\braises\b/m.test(source.text) ? 'raises' : 'pytest.raises';
  const [indent, step] = indentOf(last, test);
  const lines = [
    usesUnittest
      ? `with self.assertRaisesRegex(${guard.error}, ${pattern}):`
      : `with ${raises}(${guard.error}, match=${pattern}):`,
    step + (isAwaited ? `await ${call}` : isLazy ? `list(${call})` : call),
  ];
  const check = atEndOf(last, source.newline + lines.map((line) => source.newline + indent + line).join(''));
  if (usesUnittest || raises === 'raises' || /^import pytest\b/m.test(source.text)) return [check];
  const [firstImport] = importsOf(test);
  return firstImport && [check, firstImport.replace(`import pytest${source.newline}`, 0, 0)];
}

/** After any comment on its last line. */
function atEndOf({ file, node }: Site, text: string): FileReplacement {
  const end = file.source.endOfRow(node.endRow);
  return { file: file.path, start: end, end, text };
}
