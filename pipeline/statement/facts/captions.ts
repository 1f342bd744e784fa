import { unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { countFunctions, functionOfTest } from '../../../dataset/schema/test-id.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import { linesRun } from '../evidence/branches.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { optionsOf } from '../evidence/option-names.js';
import { checksFeature, isAboutFeature } from '../evidence/test-subjects.js';
import type { Draft } from './draft.js';
import { expectsError } from './errors.js';
import { capitalised, isAuxiliary } from './grammar.js';
import { FEW_TESTS } from './requirements.js';
import { wordingOf } from './test-names.js';

const MAX_OPTIONS = 2;
const MAX_LABEL = 7;
const SHORT_WORDS = new Set(
  `a an the and or but not no if is are was be has can may do go it its to of on in by as at for up out off per via so too
  all any one two own new old bad raw low max min sum end key day use get set add run`.split(/\s+/),
);
/** Where the case starts in a name. The words before it only say what is tested. */
const OF_CASE =
  /^(if|when|with(out)?|out|not?|non\w*|in(valid|correct|active|complete)|un\w{4,}|missing|bad|wrong|empty|blank|negative|zero|duplicate|expired|malformed|disabled|multiple|single|nested|custom|mixed)$/;
const ARTICLE = /^(an?|the)$/;
const KEYWORD = /(?<=[(,] ?)\w+(?==[^=])/g;
/** Its last word was a number, which the example may have changed. */
const UNFINISHED = /\b(to|than|of|is|equals?|with|by|at|and|or)$/;

/** What an example shows: its test's requirement, the name of its case, or its options. A test of something else names that. */
export function captionOf(
  evidence: FeatureEvidence,
  example: Example,
  { subject, requirement, others }: { subject: Node; requirement?: Draft; others: readonly Example[] },
): string | undefined {
  if (requirement) return requirement.text.replace(/\.$/, '');
  const test = evidence.graph.tests.get(example.test);
  const isFit = test && isAboutFeature(evidence, test) && reachesPoint(evidence, example);
  const wording = isFit ? wordingOf(evidence, test, subject) : undefined;
  const isAside = wording?.isFromName && test && !checksFeature(evidence, test);
  const isWhole = wording?.isSentence || wording?.isDocumented;
  const words = wording && !isAside && (isWhole ? wording.text : labelOf(wording.text, example));
  // The example may have changed a number that the name has.
  const isOutdated = example.isFresh && /\b\d+\b/.test(words || '');
  // An opening may end before its test comes to the option that it is named after.
  const body = test?.node ? evidence.graph.codebase.body(test.node.id).join() : '';
  const isPremature = (isWhole || !words ? [] : words.split(/[ `]/)).some(
    (word) => word !== '' && body.includes(`${word}=`) && !example.transcript.includes(`${word}=`),
  );
  if (words && !isOutdated && !isPremature) return capitalised(words);
  // An option that others are given too does not tell this one apart.
  const shared = others.flatMap((other) => optionsIn(evidence, other));
  const options = optionsIn(evidence, example).filter((name) => !shared.includes(name));
  return options.length > 0 && options.length <= MAX_OPTIONS
    ? `With ${inWords(options.map(codeSpan))}`
    : undefined;
}

/**
 * An example may end before its test comes to what it is named after. That is the error which it expects, or else in the
 * lines that few other tests run.
 */
export function reachesPoint(evidence: FeatureEvidence, example: Example): boolean {
  const { test, lines, isPartial, transcript } = example;
  if (!isPartial) return true;
  const cases = evidence.graded.filter((id) => functionOfTest(id) === test);
  if (cases.some((id) => expectsError(evidence, id)) && !transcript.includes('Traceback')) return false;
  return cases.some((id) => {
    const own = linesRun(evidence).filter(({ tests }) => tests.includes(id));
    const fewest = Math.min(...own.map(({ tests }) => countFunctions(tests)));
    const rarest = own.filter(({ tests }) => countFunctions(tests) === fewest);
    return fewest <= FEW_TESTS && 2 * rarest.filter(({ key }) => lines.includes(key)).length > rarest.length;
  });
}

/** A name that is written as prose, or else its case. One word says too little, and initials nothing. */
function labelOf(name: string, { transcript }: Example): string | undefined {
  const inExample = new Set(splitName(transcript));
  const isInitials = (word: string): boolean =>
    /^[a-z]{1,3}$/.test(word) &&
    !SHORT_WORDS.has(word) &&
    !(word.length === 3 && inExample.has(word) && /[aeiou]/.test(word));
  const all = name.split(' ');
  const isProse = all.some((word) => ARTICLE.test(word));
  const start = isProse
    ? 0
    : all.findIndex((word, at) => OF_CASE.test(word) || (isAuxiliary(word) && all[at + 1] === 'not'));
  const words = start < 0 ? [] : all.slice(start);
  return words.length > 1 && words.length <= MAX_LABEL && !words.some(isInitials) && !UNFINISHED.test(name)
    ? words.join(' ')
    : undefined;
}

/** The interface's options that a session gives by name in most calls. One that changes no answer is not what it shows. */
function optionsIn({ graph, named }: FeatureEvidence, { transcript, options }: Example): string[] {
  const inputs = transcript.match(/^(>>>|\.\.\.) .*/gm) ?? [];
  const given = named.flatMap((node) => {
    const callee = `${node.constructs ? node.holder?.ownName : node.ownName}(`;
    const calls = inputs.filter((line) => line.includes(callee));
    const isUsual = (name: string): boolean =>
      2 * calls.filter((line) => line.match(KEYWORD)?.includes(name)).length >= Math.max(calls.length, 1);
    return optionsOf(graph.codebase, node).filter(isUsual);
  });
  return unique(given).filter((name) => options?.includes(name) ?? true);
}
