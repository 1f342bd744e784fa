import { posix } from 'node:path';
import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import { oncePer } from '../../../base/once-per.js';
import type { Node, TestFunction } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { sentencesOf } from '../evidence/paragraphs.js';
import { readTitles } from './test-titles.js';

/** What a test's author says that it is about. A sentence says what happens. Anything less only names a case. */
export interface TestWording {
  text: string;
  isSentence: boolean;
  /** It is in its author's own prose, and was not pieced together from a name. */
  isDocumented?: true;
  /** It is a sentence that was pieced together from a name, which may leave out what it is said of. */
  isFromName?: true;
}

const PREAMBLE =
  /^((regression |unit )?test(s|ing)?|check(s|ing)?|verif(y|ies)|ensures?|asserts?|makes? sure|confirms?|demonstrates?|we (test|check))\b:?( (that|whether|if|for)\b)? */i;
const VERB = new RegExp(
  `\\b(${`is are was has have does doesn't don't doesnt dont can cannot can't should shouldn't must may will won't raises returns gives
  keeps fails throws yields ignores rejects accepts allows preserves removes adds creates sets uses skips stays becomes
  gets goes falls takes leaves makes sends shows prints includes excludes contains strips updates deletes clears resets
  requires refuses wins overrides succeeds redirects converts produces emits respects handles treats retries stops`
    .split(/\s+/)
    .join('|')})\\b`,
  'i',
);
/** Words on a test's history, its own parts or its place in a series, which say nothing to a solver. */
const BOOKKEEPING =
  /\b(issues?|bugs?|gh|pr|regression|ticket|cve|todo|fixme|coverage|fixtures?|mock\w*)\b|(issue|bug|gh)\d|#\d|https?:|\bself\.|\bas we expect|\b(tests?|exercis\w+)\b|^(same|how) |\bcheck of\b|\bis robust\b/i;
/** That valid input passes and invalid input does not says nothing of which is which. Nor does it that a result is correct. */
const TRUISM =
  /^(it )?returns? (true|false|fail\w*)( \w+)?( (on|for|if))?( an?)? (in)?valid\b[\w` ]*$|\b(is|are) correct$|^the correct \w+ is \w+$|\bwork(s|ing) (correctly|properly)\b|\b(works?|correctly|properly|as expected)$/i;
/** A span that is marked already, a decorator, a call, a name with an underscore, or an error's class. */
const CODE =
  /`+[^`]*`+|(?<![^\s(])(@[\w.]*\w|[\w.]*\w\(\)|(?=[\w.]*_)[a-z_][\w.]*\w(=\w+)?|\w+[a-zA-Z]Error)(?![^\s,;:).]|\.\w)/g;
const VAGUE = new Set(
  'basic basics simple default defaults ok works work success successful case cases it all api etc misc more other full'.split(
    ' ',
  ),
);
const FEWEST_WORDS = 3;
/** A shorter name is a label, even if it has a verb. */
const FEWEST_IN_NAME = 5;
const MOST_IN_LABEL = 14;
const MOST_BARE_WORDS = 5;
const SMALL_WORD =
  /\b(an?|the|is|are|be|not?|only|its|to|of|on|in|by|as|at|for|from|with|without|when|if|and|or|than|after|before)\b/;

/** From its title, from its documentation if that is a sentence, or else from its name. A case's name loses the words of `subject` and of its file. */
export function wordingOf(
  evidence: FeatureEvidence,
  test: TestFunction,
  subject?: Node,
): TestWording | undefined {
  const outline = test.node && evidence.graph.codebase.outline(test.node.id);
  const isUsable = (text: string): boolean =>
    !BOOKKEEPING.test(text) && !TRUISM.test(text) && namedHelpers(evidence, text).length === 0;
  if (outline?.titles) {
    const wording = readTitles(outline.titles);
    if (!wording || !isUsable(wording.text)) return undefined;
    const isTelling = wording.text.split(' ').some((word) => !VAGUE.has(word) && word !== 'should');
    return isTelling ? { ...wording, isSentence: wording.isSentence || isSentence(wording.text) } : undefined;
  }

  const documented = copiedSummaries(evidence).has(summaryOf(evidence, test))
    ? ''
    : summaryOf(evidence, test);
  const words = (test.id.split('::').at(-1) ?? '')
    .split('_')
    // A number at the start only orders the tests.
    .flatMap((part, place) => (place > 1 && /^\d+$/.test(part) ? part : splitName(part)))
    .filter((word, index) => index > 0 || !/^tests?$/.test(word))
    .map((word) => word.replace(/^(does|do|is|ca|wo|should)nt$/, "$1n't"));
  const fromDocs = documented
    .replace(PREAMBLE, '')
    .replace(/^our /i, '')
    .replace(/[.:]$/, '')
    .replace(
      /^we (?:should )?(don't |do not )?(?!(?:are|can|can't|cannot|will|must) )(?=[a-z]+ )/i,
      (_, not) => `it should ${not ? 'not ' : ''}`,
    );
  const fromName = withNames(
    evidence,
    words
      .join(' ')
      .replace(/ \d\d?$/, '')
      .replace(/^(if|that|whether) (?=.* (is|are) \w+$)(?!.* (is|are) .* (is|are) )/, '')
      .replace(/^should /, 'it should '),
  );

  const saysThat =
    /^\w+( sure)? that /i.test(documented) ||
    (fromDocs === documented.replace(/\.$/, '') && fromDocs.split(' ').length > 4);
  if (fromDocs && isUsable(fromDocs) && (saysThat || isSentence(fromDocs)))
    return { text: withCodeSpans(evidence, fromDocs), isSentence: true };
  if (
    isUsable(fromName) &&
    isSentence(fromName) &&
    !isStringOfLabels(fromName) &&
    !isTerse(fromName) &&
    !isQuestion(fromName)
  )
    return { text: withCodeSpans(evidence, fromName), isSentence: true, isFromName: true };

  const length = fromDocs.split(' ').length;
  if (length > FEWEST_WORDS && length <= MOST_IN_LABEL && isUsable(fromDocs))
    return { text: withCodeSpans(evidence, fromDocs), isSentence: false, isDocumented: true };

  const names = [subject?.name ?? '', posix.parse(test.file).name];
  const own = new Set([...names.flatMap(splitName), ...(subject?.name.toLowerCase().split('.') ?? [])]);
  const start = words.findIndex((word) => !own.has(word));
  const rest = start < 0 ? [] : words.slice(start).map((word) => word.replace(/(?<=\p{L}{4})\d+$/u, ''));
  const text = withNames(evidence, rest.join(' ').replace(/ \d\d?$/, ''));
  return rest.some((word) => !VAGUE.has(word) && word.length > 2) && isUsable(text)
    ? { text, isSentence: false }
    : undefined;
}

function summaryOf({ graph }: FeatureEvidence, { node }: TestFunction): string {
  const [first] = node ? graph.codebase.outline(node.id).documentation : [];
  return first?.kind === 'text' ? (sentencesOf(first.text.replace(/\s+/g, ' '))[0] ?? '') : '';
}

/** Tests are often copied, docstring and all. Nothing tells which of them it is true of. */
const copiedSummaries = oncePer((evidence: FeatureEvidence): Set<string> => {
  const bySummary = groupBy(evidence.tests.keys(), (test) => summaryOf(evidence, test));
  const isCopied = (tests: readonly TestFunction[]): boolean =>
    unique(tests.map(({ node }) => node?.ownName)).length > 1;
  return new Set([...bySummary].flatMap(([summary, tests]) => (isCopied(tests) ? summary : [])));
});

/** The names of several words in the interface, longest first, each with a pattern for its words. */
const compoundNames = oncePer(({ graph, named }: FeatureEvidence) => {
  const signatures = named.flatMap(({ id }) => graph.codebase.outline(id).signatures).join('\n');
  const names = [
    ...new Set(
      signatures.match(/\b(?![\p{Lu}_\d]+\b)\p{L}[\p{L}\d]*(_[\p{L}\d]+)+|\p{Lu}\p{Ll}+\p{Lu}[\p{L}\d]*/gu),
    ),
  ];
  return names
    .sort((a, b) => b.length - a.length)
    .map((name) => ({ name, words: new RegExp(`(?<![^ ])${splitName(name).join(' ')}(?![^ ])`, 'u') }));
});

/** Puts back the names that splitting took apart. */
function withNames(evidence: FeatureEvidence, text: string): string {
  return compoundNames(evidence).reduce(
    (named, { name, words }) => named.replace(words, () => codeSpan(name)),
    text,
  );
}

/** Marks what can only be code, and a name of the interface that opens a sentence as its subject. */
function withCodeSpans({ named }: FeatureEvidence, text: string): string {
  const [first = '', second = ''] = text.split(' ');
  const isSubject = named.some(({ ownName }) => ownName === first) && /^\p{Ll}+s$/u.test(second);
  return (isSubject ? codeSpan(first) + text.slice(first.length) : text).replace(CODE, (found) =>
    found.startsWith('`') ? found : codeSpan(found),
  );
}

/** Most names leave out the words that make a sentence, as in "schema uses ref if available". */
export function readsAsProse(name: string): boolean {
  return /\b(an?|the|its|their|must|should|cannot|can't|never|only|are|(does|do|is) ?n[o']t)\b/i.test(name);
}

/** As in "is interactive without a file", which starts with the name of a predicate and does not give its answer. */
function isQuestion(text: string): boolean {
  return /^(is|has|can) /.test(text);
}

function isTerse(text: string): boolean {
  return text.split(' ').length < FEWEST_IN_NAME && !/^an? |^the /.test(text);
}

/** A long name with none of the small words of a sentence, as in "init requires flag syntax subclass named tuple". */
function isStringOfLabels(text: string): boolean {
  return text.split(' ').length > MOST_BARE_WORDS && !SMALL_WORD.test(text);
}

function isSentence(text: string): boolean {
  const words = text.replace(/`[^`]*`/g, 'name').split(' ');
  // A verb in a condition says nothing of what happens then.
  const inner = words
    .slice(0, -1)
    .join(' ')
    .replace(/ (when|if|with|where|that|which) .*/i, '');
  const isLong = words.length > FEWEST_WORDS + 1;
  return (
    (words.length >= FEWEST_WORDS && VERB.test(inner)) ||
    (isLong && /^(an?|the) .*[^s]s\b|\b(do not|never)\b/i.test(inner))
  );
}
