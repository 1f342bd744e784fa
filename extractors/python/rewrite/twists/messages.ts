import { groupBy } from '../../../../base/collections.js';
import type { FileReplacement, Replacement, Twist } from '../../../seam/rewriter.js';
import type { Site } from '../parsed-file.js';
import { expectedErrors } from './errors.js';
import { argumentsOf, calleeOf, type Feature, type Prose, proseOf } from './feature.js';

const FIELD = /%(?:\(\w+\))?[-#0 +]*\d*(?:\.\d+)?[a-z]|\{[^{}]*\}|\\[nrt]/g;
/** What a pattern has in place of the rest of a message. */
const [OPEN_START, OPEN_END] = [/(^|[*+^|)\]]|\\[a-z])$/, /^($|[.*$|([]|\\)/];

/** A change to one phrase of a text that has no fields. */
interface Rewording extends Replacement {
  piece: string;
  /** Fields stand around it. */
  isPart: boolean;
}

/** Rewords a text of the feature, and the tests that repeat it. A test that checks only an error's type then checks its text too. */
export function messageTwists(feature: Feature): Twist[] {
  const testTexts = feature.testTexts.map(proseOf);
  const docs = [...feature.docstrings, ...feature.guides];
  const twists = [...groupBy(feature.texts, ({ text }) => text)].flatMap(([text, sites]) => {
    const [site] = sites;
    const options = rewordingsOf(feature, site).map((change) => ({
      change,
      repeated: testTexts.flatMap((prose) => repeatsOf(change, prose, true)),
    }));
    // The phrase that most tests repeat.
    const [best] = options.sort((a, b) => b.repeated.length - a.repeated.length);
    if (!best) return [];
    const { change, repeated } = best;
    const reworded = change.piece.slice(0, change.start) + change.text + change.piece.slice(change.end);
    const inTests =
      repeated.length > 0 ? repeated : sites.flatMap((each) => tighten(feature, each, reworded, change));
    if (inTests.length === 0) return [];
    const offset = text.indexOf(change.piece);
    const whole = templateOf(site);
    const twist: Twist = {
      kind: site.within('raise_statement') ? 'message' : 'text',
      definition: feature.ownerOf(site).id,
      from: whole,
      to: whole.replace(change.piece, () => reworded),
      edits: [
        ...sites.map((each) => each.replace(change.text, offset + change.start, offset + change.end)),
        ...inTests,
        ...docs.flatMap((prose) => repeatsOf(change, prose, false)),
      ],
    };
    return { twist, isRepeated: repeated.length > 0 };
  });
  return twists.sort((a, b) => Number(b.isRepeated) - Number(a.isRepeated)).map(({ twist }) => twist);
}

function rewordingsOf({ request: { thesaurus }, rest }: Feature, site: Site): Rewording[] {
  const isPattern = /\\[^nrt'"]|\(\?/.test(site.text) || /^r/i.test(site.parent?.text ?? '');
  const pieces = isPattern ? [] : site.text.split(FIELD);
  const isPart =
    pieces.length > 1 || site.parent?.parts.some(({ type }) => type === 'interpolation') === true;
  const parameters = site.within('function_definition')?.field('parameters')?.text.match(/\w+/g) ?? [];
  return pieces
    .filter(
      (piece) => (isPart ? /\s/ : /\S\s|\s\S/).test(piece) && !(piece.length > 12 && rest.includes(piece)),
    )
    .flatMap((piece) =>
      thesaurus
        .rewordings(piece)
        .filter(({ start, end }) => !parameters.some((name) => name === piece.slice(start, end)))
        .map((change) => ({ ...change, piece, isPart })),
    );
}

/** Where a text repeats the piece around the phrase. A test may give only a part of the piece, or a pattern for it. */
function repeatsOf(
  { piece, start, end, text }: Rewording,
  prose: Prose,
  mayBePart: boolean,
): FileReplacement[] {
  const phrase = piece.slice(start, end);
  const [before, after] = [piece.slice(0, start), piece.slice(end)];
  const found: FileReplacement[] = [];
  for (let at = prose.text.indexOf(phrase); at >= 0; at = prose.text.indexOf(phrase, at + 1)) {
    const left = prose.text.slice(0, at).replace(/\\(?=\W)/g, '');
    const right = prose.text.slice(at + phrase.length).replace(/\\(?=\W)/g, '');
    let [back, on] = [0, 0];
    while (back < before.length && left.at(-1 - back) === before.at(-1 - back)) back++;
    while (on < after.length && right[on] === after[on]) on++;
    const isWhole = back === before.length && on >= after.replace(/[.\s]+$/, '').length;
    const isPart =
      (back === before.length || OPEN_START.test(left.slice(0, left.length - back))) &&
      (on === after.length || OPEN_END.test(right.slice(on))) &&
      (back + on > 2 || phrase.includes(' '));
    const isInWord = /\w$/.test(left.replace(/\\[nt]$/, '')) || /^\w/.test(right);
    if (
      (!isInWord && (mayBePart ? isWhole || isPart : isWhole && piece.trim().includes(' '))) ||
      (!mayBePart && isWhole && /^ .* $/.test(piece) && /`/.test(left) && /^[^\n]*`/.test(right))
    )
      found.push({ file: prose.file, start: prose.start + at, end: prose.start + at + phrase.length, text });
  }
  return found;
}

/** Makes the tests that meet only this error of the feature check its message. */
function tighten(feature: Feature, site: Site, reworded: string, { start }: Rewording): FileReplacement[] {
  const raise = site.within('raise_statement');
  const words = [...reworded.matchAll(/\w[\w ,:-]*\w/g)].find(
    ({ 0: run, index }) => index <= start && start < index + run.length,
  )?.[0];
  if (!raise || !words?.includes(' ')) return [];
  const others = feature.code('raise_statement').filter((other) => other !== raise);
  const tests = [...feature.testsAt(raise)];
  const alone = tests.filter((test) => !others.some((other) => feature.testsAt(other).has(test)));
  const quote = site.parent?.children.at(-1)?.text[0] ?? '"';
  const pattern = quote + words + quote;
  const checksIn = (test: string): Site[] =>
    expectedErrors(feature).filter((call) => feature.ownerOf(call).id === test);
  return alone.flatMap((test) =>
    checksIn(test).flatMap((call) => {
      const [type, ...more] = argumentsOf(call);
      const callee = call.field('function');
      if (!type || !callee) return [];
      if (calleeOf(call) === 'assertRaises') return [callee.append('Regex'), type.append(`, ${pattern}`)];
      return calleeOf(call) === 'raises' && more.length === 0 ? [type.append(`, match=${pattern}`)] : [];
    }),
  );
}

/** The whole text, with `{}` for each field. */
function templateOf(site: Site): string {
  const whole =
    site.parent?.parent?.type === 'concatenated_string' ? site.parent.parent.parts : [site.parent ?? site];
  return whole
    .flatMap(({ parts }) => parts)
    .map(({ type, text }) =>
      type === 'string_content'
        ? text.replace(FIELD, (found) => (found.startsWith('\\') ? found : '{}'))
        : type === 'interpolation'
          ? '{}'
          : '',
    )
    .join('')
    .replace(/\\(?=['"])/g, '');
}
