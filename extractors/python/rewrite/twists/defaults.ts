import { asPattern } from '../../../../base/as-pattern.js';
import { unique } from '../../../../base/collections.js';
import type { FileReplacement, Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { argumentFor, callablesOf, type Parameter } from './callables.js';
import { documentedCalls } from './examples.js';
import { argumentsOf, calleeOf, type Feature, hasWord, type Prose, replaceIn } from './feature.js';

/** With more, the tests would read as if the default were a mistake. */
const MAX_SPELT_OUT = 20;
const SPEAKS_OF_DEFAULT = /default|omit|unless|normally|not\s+(specified|given|provided|passed|set)/i;

interface Change extends Parameter {
  from: string;
  to: string;
}

/** Makes a value that a test passes the default. That test then leaves it out, and the other calls spell out the old one. */
export function defaultTwists(feature: Feature): Twist[] {
  return callablesOf(feature).flatMap(({ owner, callee, parameters }) => {
    if (feature.callersOf(owner).some((code) => hasWord(code, callee))) return [];
    const callsIn = (calls: Site[]): Site[] => calls.filter((call) => calleeOf(call) === callee);
    const [inTests, inCode] = [callsIn(feature.tests('call')), callsIn(feature.code('call'))];
    const isKnown = (value: string): boolean =>
      !/^['"][a-z]/.test(value) || feature.texts.some(({ text }) => text === value.slice(1, -1));
    const docs = [...feature.docstrings, ...feature.guides];

    return parameters.flatMap(({ site, name, place }): Twist[] => {
      const value = site.field('value');
      if (!value) return [];
      // A value that a test passes in order to be refused is no default.
      const given = unique(
        inTests
          .filter((call) => !expectsError(call))
          .flatMap((call) => argumentFor(call, { name, place })?.value.text ?? []),
      );
      const to = given.find((text) => isAlternative(value.text, text) && isKnown(text));
      if (!to) return [];
      const change = { name, place, from: value.text, to };
      const examples = documentedCalls(docs, callee);
      const described = describeAnew(feature.documentation, change);
      const ofTests = inTests.flatMap((call) => editCall(call, change));
      if (!described || examples.includes(undefined) || ofTests.length > MAX_SPELT_OUT) return [];
      const edits = [
        ...[value.replace(to), ...ofTests, ...described, ...inCode.flatMap((call) => editCall(call, change))],
        ...examples.flatMap((each) =>
          each && argumentsOf(each.call).length > 0 ? editCall(each.call, change).map(each.place) : [],
        ),
      ];
      return [{ kind: 'default', definition: owner.id, parameter: name, from: value.text, to, edits }];
    });
  });
}

function expectsError({ ancestors }: Site): boolean {
  return ancestors.some(
    ({ type, text }) => type === 'with_statement' && /^.*\b(raises|assertRaises)/.test(text),
  );
}

/** Both are flags, small numbers or words. */
function isAlternative(old: string, other: string): boolean {
  const kinds = [/^(True|False)$/, /^[1-9]\d{0,3}$/, /^(['"])[a-z]{2,12}\1$/, /^(['"])[-_.,:;|/ ]{1,3}\1$/];
  return (
    old.replaceAll('"', "'") !== other.replaceAll('"', "'") &&
    kinds.some((kind) => kind.test(old) && kind.test(other))
  );
}

function editCall(call: Site, change: Change): FileReplacement[] {
  const given = argumentsOf(call);
  const list = call.field('arguments');
  if (list?.type !== 'argument_list' || given.some(({ type }) => type.endsWith('splat'))) return [];
  const argument = argumentFor(call, change);
  const spelt = `${change.name}=${change.from}`;
  if (!argument) return [given.at(-1)?.append(`, ${spelt}`) ?? list.replace(`(${spelt})`)];

  const index = given.indexOf(argument.whole);
  const [previous, next] = [given[index - 1], given[index + 1]];
  const shiftsOthers = next && next.type !== 'keyword_argument';
  if (argument.value.text !== change.to || shiftsOthers) return [];
  if (!previous && !next) return [list.replace('()')];
  const { start, end } = argument.whole.node;
  return [
    {
      file: call.file.path,
      text: '',
      start: previous?.node.end ?? start,
      end: previous ? end : (next?.node.start ?? end),
    },
  ];
}

/** Puts the new default where the docs give the old one. Gives nothing if they describe it in words. */
function describeAnew(docs: readonly Prose[], { name, from, to }: Change): FileReplacement[] | undefined {
  const entries = docs.flatMap(({ file, start, text }) =>
    [...text.matchAll(/\S(?:.|\n(?!\s*(?:\n|:\w|>>>|\w+(?: \(.*\))?:)))*/g)].map(({ 0: entry, index }) => ({
      file,
      start: start + index,
      text: entry,
    })),
  );
  const bare = (value: string): string => value.replace(/^['"]|['"]$/g, '');
  const old = new RegExp(
    `(?<=[Dd]efault(?:s\\s+to|\\s+is|s?:|\\s+of)?\\s+[\`'"]*)${asPattern(bare(from))}(?!\\w)`,
    'g',
  );
  const about = entries.filter(({ text }) =>
    hasWord(text, name)
      ? SPEAKS_OF_DEFAULT.test(text.replaceAll(name, ''))
      : /by default/i.test(text) && !/^:/.test(text),
  );
  const edits = about.map((entry) => (hasWord(entry.text, name) ? replaceIn([entry], old, bare(to)) : []));
  return edits.some((some) => some.length !== 1) ? undefined : edits.flat();
}
