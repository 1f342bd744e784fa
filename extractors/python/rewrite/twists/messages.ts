import { asPattern } from '../../../../base/as-pattern.js';
import { groupBy } from '../../../../base/collections.js';
import type { FileReplacement, Replacement, Twist } from '../../../seam/rewriter.js';
import type { Site } from '../../syntax/parsed-file.js';
import { expectedErrors } from './errors.js';
import { argumentsOf, calleeOf, type Feature, hasWord, type Prose, proseOf } from './feature.js';

const FIELD = /%(?:\(\w+\))?[-#0 +]*\d*(?:\.\d+)?[a-z]|\{[^{}]*\}|\\[nrt]/g;
/** A style, which is gone by the time a test sees the text. */
const MARKUP = /\[\/?[a-z][\w. ]*\]/;
/** What a pattern has in place of the rest of a message. */
const [OPEN_START, OPEN_END] = [/(^|[*+^|)\]]|\\[a-z])$/, /^($|[.*$|([]|\\)/];

/** A change to one phrase of a text that has no fields. */
interface Rewording extends Replacement {
  piece: string;
}

/** A place where a text has a rewording's phrase. */
interface Repeat {
  edit: FileReplacement;
  /** All of the piece stands around it. */
  isWhole: boolean;
  /** The text ends, or goes on as a pattern, where it parts from the piece. */
  isExcerpt: boolean;
  isQuoted: boolean;
}

/** Rewords a text of the feature, and the tests that repeat it. If none does, those that expect its error check it. */
export function messageTwists(feature: Feature): Twist[] {
  const testTexts = feature.testTexts.map(proseOf);
  const inTests = (change: Rewording): FileReplacement[] =>
    repeatsOf(change, testTexts).flatMap(({ edit, isWhole, isExcerpt }) =>
      isWhole || isExcerpt ? edit : [],
    );

  const all = feature.texts.flatMap((site) =>
    [...groupBy(rewordingsOf(feature, site), phraseOf).values()]
      .map(([change]) => change)
      .map((change) => ({ site, change, repeated: inTests(change) })),
  );
  // A phrase changes in all of the feature's texts, so that they keep one style.
  const byPhrase = groupBy(all, ({ change }) => phraseOf(change));
  const found = [...byPhrase.values()].flatMap((group) => {
    const options = group.map(({ site, change, repeated }) => ({
      ...{ site, change, isRepeated: repeated.length > 0 },
      checks: repeated.length > 0 ? repeated : tighten(feature, site, change),
    }));
    const best =
      options.find(({ isRepeated }) => isRepeated) ?? options.find(({ checks }) => checks.length > 0);
    const docs = group.map(({ change }) => inDocs(feature, change));
    if (!best || docs.includes(undefined)) return [];
    const { site, change } = best;
    const whole = templateOf(site);
    const twist: Twist = {
      kind: raiseOf(site) ? 'message' : 'text',
      definition: feature.ownerOf(site).id,
      from: whole,
      to: whole.replace(unescaped(change.piece), () => unescaped(reworded(change))),
      edits: [
        // The whole text is replaced, so that no other twist can change it again.
        ...[...groupBy(group, (each) => each.site)].map(([each, [first]]) =>
          each.replace(each.text.replace(first.change.piece, () => reworded(first.change))),
        ),
        ...(best.isRepeated ? group.flatMap(({ repeated }) => repeated) : best.checks),
        ...docs.flatMap((edits) => edits ?? []),
        ...group.flatMap(({ change }) => inRecords(feature, change)),
      ],
    };
    return { twist, rank: 2 * Number(feature.rest.includes(change.piece)) + Number(!best.isRepeated) };
  });
  return found.sort((a, b) => a.rank - b.rank).map(({ twist }) => twist);
}

function phraseOf({ piece, start, end }: Rewording): string {
  return piece.slice(start, end).toLowerCase();
}

function reworded({ piece, start, end, text }: Rewording): string {
  return piece.slice(0, start) + text + piece.slice(end);
}

function rewordingsOf({ request: { thesaurus } }: Feature, site: Site): Rewording[] {
  const isPattern = /\\[^nrt'"]|\(\?/.test(site.text) || /^r/i.test(site.parent?.text ?? '');
  const pieces = isPattern
    ? []
    : site.text
        .split(new RegExp(`${FIELD.source}|${MARKUP.source}`))
        .filter((piece) => /\S\s|\s\S/.test(piece));
  const parameters = site.within('function_definition')?.field('parameters')?.text.match(/\w+/g) ?? [];
  return pieces.flatMap((piece) =>
    thesaurus
      .rewordings(piece)
      .filter(({ start, end }) => !parameters.some((name) => name === piece.slice(start, end)))
      .map((change) => ({ ...change, piece })),
  );
}

/**
 * A few words may be anybody's, so they are changed only where the feature's own docs quote them. Gives nothing
 * where a guide quotes a text that may be the feature's, or may be another's.
 */
function inDocs(feature: Feature, change: Rewording): FileReplacement[] | undefined {
  const editsIn = (passages: readonly Prose[]): FileReplacement[] =>
    repeatsOf(change, passages).flatMap(({ edit, isWhole, isQuoted }) =>
      isWhole && (isTelling(change) || isQuoted) ? edit : [],
    );
  const [own, all] = [editsIn(feature.documentation), editsIn([...feature.docstrings, ...feature.guides])];
  if (!isTelling(change)) return own;
  return all.length > own.length && feature.rest.includes(change.piece) ? undefined : all;
}

function inRecords({ records, rest }: Feature, change: Rewording): FileReplacement[] {
  if (rest.includes(change.piece)) return [];
  return repeatsOf(change, records).flatMap(({ edit, isWhole, isQuoted }) =>
    isWhole && (isTelling(change) || isQuoted) ? edit : [],
  );
}

function isTelling({ piece }: Rewording): boolean {
  return piece.trim().split(/\s+/).length >= 3;
}

function repeatsOf({ piece, start, end, text }: Rewording, passages: readonly Prose[]): Repeat[] {
  const [before, phrase, after] = [
    unescaped(piece.slice(0, start)),
    piece.slice(start, end),
    unescaped(piece.slice(end)),
  ];
  const pattern = new RegExp(`(?<=^|\\W|\\\\[nt])${asPattern(phrase)}(?!\\w)`, 'g');
  return passages.flatMap((prose) =>
    [...prose.text.matchAll(pattern)].map(({ index }) => {
      const [left, right] = [
        unescaped(prose.text.slice(0, index)),
        unescaped(prose.text.slice(index + phrase.length)),
      ];
      let [back, on] = [0, 0];
      while (back < before.length && left.at(-1 - back) === before.at(-1 - back)) back++;
      while (on < after.length && right[on] === after[on]) on++;
      const line = left.slice(left.lastIndexOf('\n') + 1);
      return {
        edit: {
          file: prose.file,
          start: prose.start + index,
          end: prose.start + index + phrase.length,
          text,
        },
        isWhole: back === before.length && on >= after.replace(/[.\s]+$/, '').length,
        isExcerpt:
          (back === before.length || OPEN_START.test(left.slice(0, left.length - back))) &&
          (on === after.length || OPEN_END.test(right.slice(on))) &&
          (back + on > 2 || phrase.includes(' ')),
        isQuoted: (line.match(/`+|"/g) ?? []).length % 2 === 1 || /^\s*'|(Error:|#) /.test(line),
      };
    }),
  );
}

/** The statement that raises a text, at once or from a variable on the next line. */
function raiseOf(site: Site): Site | undefined {
  const statement = site.within('assignment')?.parent;
  const next = statement?.parent?.children[statement.parent.children.indexOf(statement) + 1];
  return site.within('raise_statement') ?? (next?.type === 'raise_statement' ? next : undefined);
}

/** Makes the tests that meet this error, and no other of the feature, check its message. */
function tighten(feature: Feature, site: Site, change: Rewording): FileReplacement[] {
  const { start } = change;
  const raise = raiseOf(site);
  const words = [...reworded(change).matchAll(/\w[\w ,:-]*\w/g)].find(
    ({ 0: run, index }) => index <= start && start < index + run.length,
  )?.[0];
  if (!raise || !words?.includes(' ')) return [];
  const others = feature
    .code('raise_statement')
    .filter((other) => other !== raise && other.text.split('(')[0] === raise.text.split('(')[0]);
  const alone = [...feature.testsAt(raise)].filter(
    (test) => !others.some((other) => feature.testsAt(other).has(test)),
  );
  const quote = site.parent?.children.at(-1)?.text[0] ?? '"';
  const pattern = quote + words + quote;
  return alone.flatMap((test) => {
    const checks = expectedErrors(feature).filter((call) => feature.ownerOf(call).id === test);
    const ofType = checks.filter((call) =>
      hasWord(raise.text, argumentsOf(call)[0]?.text.split('.').at(-1) ?? ''),
    );
    return (ofType.length > 0 ? ofType : checks).flatMap((call) => {
      const [type, ...more] = argumentsOf(call);
      const callee = call.field('function');
      if (!type || !callee) return [];
      if (calleeOf(call) === 'assertRaises') return [callee.append('Regex'), type.append(`, ${pattern}`)];
      return calleeOf(call) === 'raises' && more.length === 0 ? [type.append(`, match=${pattern}`)] : [];
    });
  });
}

function unescaped(text: string): string {
  return text.replace(/\\(?=\W)/g, '');
}

/** The whole text, with `{}` for each field. */
function templateOf(site: Site): string {
  const string = site.parent ?? site;
  const parts = (string.parent?.type === 'concatenated_string' ? string.parent.parts : [string]).flatMap(
    (each) => each.parts,
  );
  const texts = parts.map(({ type, text }) =>
    type === 'string_content' ? text : type === 'interpolation' ? '{}' : '',
  );
  return unescaped(
    texts
      .join('')
      .replace(/\{+[^{}]*\}+/g, '{}')
      .replace(FIELD, (found) => (found.startsWith('\\') ? found : '{}')),
  );
}
