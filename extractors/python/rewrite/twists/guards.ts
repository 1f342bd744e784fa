import { groupBy, unique } from '../../../../base/collections.js';
import type { FileReplacement, Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { isDocstring } from '../../syntax/tree.js';
import { type Callable, callablesOf } from './callables.js';
import type { Feature } from './feature.js';
import { addCheck, type Guard } from './guard-checks.js';
import { indentOf, quoted } from './layout.js';

const AMOUNT =
  /(^|_)(size|width|height|count|limit|length|depth|indent|precision|timeout|digits|total|n)$|len$/;
const PRIVATE_METHOD = /\._(?!_)/;
const FUNCTION = /^(fn|func|function|callback)$/;
/** Anything at all may be passed for these. */
const ANY_VALUE = /^_|^(value|val|obj|item|element|default|other|x|v|key)$/;
/** A framework passes these, so nobody would think of checking them. */
const FROM_FRAMEWORK = /^(ctx|context|env|environment|request|meta?cls|mcs|parent|view)$/;

interface Declared {
  name: string;
  /** Its default. */
  value: string | undefined;
  type: string;
  /** The body of its function. */
  code: string;
}

/** The checks that authors write most often come first. Each leaves alone a function that already thinks about that value. */
const GUARDS = [againstNegative, againstUncallable, againstOtherThanText, againstNone];

/** Makes the feature refuse an argument that makes no sense, and adds the check to a test that runs it. */
export function guardTwists(feature: Feature): Twist[] {
  const offered = callablesOf(feature).filter(({ owner }) => !PRIVATE_METHOD.test(owner.name));
  const found = offered.flatMap((callable) =>
    callable.parameters.flatMap(({ site, ...parameter }) => {
      const guards = GUARDS.map((guardFor) => guardFor(declared(callable, parameter.name, site)));
      const rank = guards.findIndex(Boolean);
      const guard = guards[rank];
      const added = guard && addGuard(callable.definition, guard);
      const check = added && addCheck(feature, callable, { ...guard, ...parameter });
      if (!check) return [];
      const twist: Twist = {
        ...{ kind: 'guard', definition: callable.owner.id, parameter: parameter.name, from: '' },
        ...{
          to: guard.message,
          refuses: { argument: guard.refused, error: guard.error },
          edits: [added, ...check],
        },
      };
      const isOdd = parameter.name.length < 3 || FROM_FRAMEWORK.test(parameter.name);
      return { twist, rank: rank + GUARDS.length * Number(isOdd) };
    }),
  );
  const ranked = found.sort((a, b) => a.rank - b.rank).map(({ twist }) => twist);
  // What breaks one guard of a function most likely breaks its others, so each function has a turn first.
  const firsts = [...groupBy(ranked, ({ definition }) => definition).values()].map(([first]) => first);
  return unique([...firsts, ...ranked]);
}

function declared({ definition }: Callable, name: string, parameter: Site): Declared {
  const [value, type] = [parameter.field('value')?.text, parameter.field('type')?.text ?? ''];
  const body = definition.field('body')?.parts.filter(({ node }) => !isDocstring(node)) ?? [];
  return { name, value, type, code: body.map(({ text }) => text).join('\n') };
}

function mayBeNone({ name, value, type, code }: Declared): boolean {
  return value === 'None' || /None|Optional|Any|object/.test(type) || code.includes(`${name} is `);
}

function unlessNone(parameter: Declared, condition: string): string {
  return mayBeNone(parameter) ? `${parameter.name} is not None and ${condition}` : condition;
}

function againstNegative(parameter: Declared): Guard | undefined {
  const { name, value = '0', type, code } = parameter;
  const isNumber = AMOUNT.test(name) && /^(\d+|None)$/.test(value) && !/str/.test(type);
  if (!isNumber || new RegExp(`\\b${name} *<|negative|-1`).test(code)) return undefined;
  const condition = unlessNone(parameter, `${name} < 0`);
  return { condition, error: 'ValueError', message: `${name} must not be negative`, refused: '-1' };
}

function againstUncallable(parameter: Declared): Guard | undefined {
  const { name, type, code } = parameter;
  if (
    !FUNCTION.test(name) ||
    /\b(str|Any|object)\b/.test(type.replace(/\[.*\]/s, '')) ||
    /callable\(|isinstance\(/.test(code)
  )
    return undefined;
  const condition = unlessNone(parameter, `not callable(${name})`);
  return { condition, error: 'TypeError', message: `${name} must be callable`, refused: '42' };
}

function againstOtherThanText(parameter: Declared): Guard | undefined {
  const { name, value = '', type, code } = parameter;
  const isText = type ? /^(str( \| None)?|(t\.|typing\.)?Optional\[str\])$/.test(type) : /^['"]/.test(value);
  // A path may be an object, and a message a lazy translation.
  const mayBeOther =
    /path|file|dir|message|label|help/.test(name) || new RegExp(`(isinstance|str)\\(${name}\\b`).test(code);
  if (!isText || mayBeOther || name === 'string') return undefined;
  const condition = unlessNone(parameter, `not isinstance(${name}, str)`);
  return { condition, error: 'TypeError', message: `${name} must be a string`, refused: '42' };
}

function againstNone(parameter: Declared): Guard | undefined {
  const { name, value, code } = parameter;
  const isOptional = (value !== undefined && !/^['"\d]/.test(value)) || mayBeNone(parameter);
  if (isOptional || ANY_VALUE.test(name) || new RegExp(`(not|if) ${name}\\b`).test(code)) return undefined;
  return {
    condition: `${name} is None`,
    error: 'ValueError',
    message: `${name} must not be None`,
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
