import type { FileReplacement, Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { isDocstring } from '../../syntax/tree.js';
import { argumentFor, type Callable, callablesOf } from './callables.js';
import { calleeOf, type Feature } from './feature.js';

const AMOUNT =
  /(^|_)(size|width|height|count|limit|length|depth|indent|precision|timeout|digits|total|n)$|len$/;
/** Anything at all may be passed for these. */
const ANY_VALUE = /^_|^(value|val|obj|item|element|default|other|x|v|key)$/;
const MAX_CALL = 90;

interface Guard {
  condition: string;
  error: string;
  message: string;
  /** An argument that it refuses. */
  refused: string;
}

/** Makes the feature refuse an argument that makes no sense, and adds the check to a test that calls it. */
export function guardTwists(feature: Feature): Twist[] {
  const found = callablesOf(feature).flatMap((callable) =>
    callable.parameters.flatMap(({ site, ...parameter }) => {
      const guard = guardFor(callable, parameter.name, site);
      const [check] = feature
        .tests('call')
        .filter((call) => calleeOf(call) === callable.callee)
        .sort((a, b) => a.text.length - b.text.length)
        .flatMap((call) => {
          const edits = guard && addCheck(feature, callable, call, { ...guard, ...parameter });
          return edits ? [edits] : [];
        });
      const added = guard && addGuard(callable.definition, guard);
      if (!guard || !check || !added) return [];
      const twist: Twist = {
        ...{ kind: 'guard', definition: callable.owner.id, parameter: parameter.name, from: '' },
        ...{
          to: guard.message,
          refuses: { argument: guard.refused, error: guard.error },
          edits: [added, ...check],
        },
      };
      return { twist, rank: Number(guard.refused === 'None') + Number(parameter.name.length < 3) };
    }),
  );
  return found.sort((a, b) => a.rank - b.rank).map(({ twist }) => twist);
}

/** None where the function already thinks about that value. */
function guardFor({ definition }: Callable, name: string, parameter: Site): Guard | undefined {
  const [value, type] = [parameter.field('value')?.text, parameter.field('type')?.text ?? ''];
  const code = definition.field('body')?.text ?? '';
  if (definition.text.startsWith('async')) return undefined;
  const mayBeNone = value === 'None' || /None|Optional|Any|object/.test(type) || code.includes(`${name} is `);
  if (
    AMOUNT.test(name) &&
    /^(\d+|None)$/.test(value ?? '0') &&
    !new RegExp(`\\b${name} *<|negative|-1`).test(code)
  )
    return {
      condition: mayBeNone ? `${name} is not None and ${name} < 0` : `${name} < 0`,
      error: 'ValueError',
      message: `${name} must not be negative`,
      refused: '-1',
    };
  if (
    value !== undefined ||
    mayBeNone ||
    ANY_VALUE.test(name) ||
    new RegExp(`(not|if) ${name}\\b`).test(code)
  )
    return undefined;
  return {
    condition: `${name} is None`,
    error: 'ValueError',
    message: `${name} is required`,
    refused: 'None',
  };
}

function addGuard(definition: Site, { condition, error, message }: Guard): FileReplacement | undefined {
  const first = definition.field('body')?.parts.find(({ node }) => !isDocstring(node));
  if (!first || first.line === definition.line || /^(pass|\.\.\.|raise\b.*)$/s.test(first.text))
    return undefined;
  const { newline } = first.file.source;
  const [indent, step] = indentOf(first, definition);
  const lines = [`if ${condition}:`, `${step}raise ${error}(${quoted(first, message)})`];
  // Above the comments that belong to the first statement.
  let row = first.line - 1;
  while (
    first.file.source
      .line(row - 1)
      .trimStart()
      .startsWith('#')
  )
    row--;
  const start = first.file.source.startOfRow(row);
  return {
    file: first.file.path,
    start,
    end: start,
    text: lines.map((line) => indent + line + newline).join(''),
  };
}

/** Repeats a test's call at the end of that test, with the refused argument. */
function addCheck(
  feature: Feature,
  { definition }: Callable,
  call: Site,
  guard: Guard & { name: string; place: number },
): FileReplacement[] | undefined {
  const test = call.scope;
  const body = test?.field('body');
  const last = body?.parts.at(-1);
  const ranIt = definition.descendants.some((site) => feature.testsAt(site).has(feature.ownerOf(call).id));
  const isNested = call.ancestors.some(({ type }) => /comprehension|generator|lambda/.test(type));
  if (!test || !last || !ranIt || isNested || test.scope?.type === 'function_definition') return undefined;
  if (last.type === 'return_statement') return undefined;

  const given = argumentFor(call, guard)?.value.node;
  const offset = call.node.start;
  const changed = given
    ? call.text.slice(0, given.start - offset) + guard.refused + call.text.slice(given.end - offset)
    : call.text.replace(/(\()?,?\s*\)$/, (_, open) => `${open ?? ', '}${guard.name}=${guard.refused})`);
  if (changed.length > MAX_CALL || changed.includes('\n')) return undefined;
  const isLazy = definition.descendants.some((site) => site.type === 'yield' && site.scope === definition);
  const { source, path } = call.file;
  const pattern = quoted(call, guard.message);
  const usesUnittest = /\bself\.assert/.test(test.text);
  const raises = /^from pytest import .*\braises\b/m.test(source.text) ? 'raises' : 'pytest.raises';
  const [indent, step] = indentOf(last, test);
  const lines = [
    usesUnittest
      ? `with self.assertRaisesRegex(${guard.error}, ${pattern}):`
      : `with ${raises}(${guard.error}, match=${pattern}):`,
    step + (isLazy ? `list(${changed})` : changed),
  ];
  const end = source.endOfRow(last.node.endRow);
  const check = {
    file: path,
    start: end,
    end,
    text: source.newline + lines.map((line) => source.newline + indent + line).join(''),
  };
  if (usesUnittest || raises === 'raises' || /^import pytest\b/m.test(source.text)) return [check];
  const firstImport = call.file.sites[0]?.parts.find(({ type }) => /^import_(from_)?statement$/.test(type));
  return firstImport && [check, firstImport.replace(`import pytest${source.newline}`, 0, 0)];
}

/** A statement's indentation, and how much of it is its function's. */
function indentOf(statement: Site, definition: Site): [string, string] {
  const [own = '', outer = ''] = [statement, definition].map(({ file, line }) =>
    file.source.indentation(line - 1),
  );
  return [own, own.slice(outer.length)];
}

/** In the quotes that the file mostly uses. */
function quoted({ file }: Site, text: string): string {
  const opening = file.ofType('string_start').filter((each) => !each.isDocstring);
  const quote = 2 * opening.filter((each) => each.text.endsWith("'")).length > opening.length ? "'" : '"';
  return quote + text + quote;
}
