import { unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Example } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import { splitName } from '../../graph/words.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import type { Draft } from './draft.js';
import { capitalised } from './grammar.js';
import { isAboutFeature } from './requirements.js';
import { wordingOf } from './test-names.js';

const MAX_OPTIONS = 2;
const MAX_LABEL = 7;
const SHORT_WORDS = new Set(
  `a an the and or but not no if is are was be has can may do go it its to of on in by as at for up out off per via so too
  all any one two own new old bad raw low max min sum end key day use get set add run`.split(/\s+/),
);
/** Two words without one of these only name what is tested, as "set config" does. */
const OF_CASE =
  /^(in(valid|correct|active|complete)|un\w{4,}|non\w*|not?|with(out)?|by|missing|bad|wrong|empty|blank|negative|zero|duplicate|expired|malformed|disabled|multiple|single|nested|custom|default|mixed|long|short)$/;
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
  const wording = test && isAboutFeature(evidence, test) ? wordingOf(evidence, test, subject) : undefined;
  const words =
    wording?.isSentence || wording?.isDocumented ? wording.text : wording && labelOf(wording.text, example);
  // The example may have changed a number that the name has.
  if (words && !(example.isFresh && /\b\d+\b/.test(words))) return capitalised(words);
  // An option that others are given too does not tell this one apart.
  const shared = others.flatMap(({ transcript }) => optionsIn(evidence, transcript));
  const options = optionsIn(evidence, example.transcript).filter((name) => !shared.includes(name));
  return options.length > 0 && options.length <= MAX_OPTIONS
    ? `With ${inWords(options.map(codeSpan))}`
    : undefined;
}

/** A case's name, less the initials that a file's tests start with. One word says too little, and other initials nothing. */
function labelOf(name: string, { transcript }: Example): string | undefined {
  const inExample = new Set(splitName(transcript));
  const isInitials = (word: string): boolean =>
    /^[a-z]{1,3}$/.test(word) &&
    !SHORT_WORDS.has(word) &&
    !(word.length === 3 && inExample.has(word) && /[aeiou]/.test(word));
  const [first = '', ...rest] = name.split(' ');
  const words = isInitials(first) ? rest : [first, ...rest];
  const isCase = words.length > 2 || (words.length > 1 && words.some((word) => OF_CASE.test(word)));
  return isCase && words.length <= MAX_LABEL && !words.some(isInitials) && !UNFINISHED.test(name)
    ? words.join(' ')
    : undefined;
}

/** The interface's optional parameters that a session gives it by name. */
function optionsIn({ graph: { codebase }, named }: FeatureEvidence, session: string): string[] {
  const inputs = session.match(/^(>>>|\.\.\.) .*/gm) ?? [];
  const options = named.flatMap(({ id, ownName, constructs, holder }) => {
    const callee = `${constructs ? holder?.ownName : ownName}(`;
    const given = inputs.flatMap((line) => (line.includes(callee) && line.match(KEYWORD)) || []);
    const signature = codebase.outline(id).signatures.join();
    return given.filter((name) => new RegExp(`[(,]\\s*${name}\\s*(=|:[^:]*=)`).test(signature));
  });
  return unique(options);
}
