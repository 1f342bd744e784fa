import { unique } from '../../../base/collections.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { subjectOf } from '../evidence/test-subjects.js';
import { capitalised, uncapitalised } from './grammar.js';
import { readsAsProse, type TestWording, wordingOf } from './test-names.js';

type Met = readonly { test: string }[];

const IS_AMISS =
  /\b(in(valid|correct|active|complete)|un\w{4,}|non(?!e\b)\w*|not?|without|missing|bad|wrong|empty|blank|too|negative|zero|duplicate|expired|malformed|other|already|anonymous|disabled|forbidden|denied|timeout|conflict\w*)\b/i;
const FAILS = /raise|throw|reject|refuse|fail|error|exception|propagate|\b[45]\d\d\b/i;
const FAILS_ON = /\b(?:raise[sd]?|fails?|throws?)\b.*? ((?:on|when|if|for|without) .+)/i;
/** As in "login with bad password returns 401". */
const CONDITION_FIRST =
  /\b((?:with|without|when|if) .+?) (?:raises|throws|fails|(?:returns|gives)(?: an?)? (?:[45]\d\d|error))\b/i;
const ONLY_SAYS_IT_FAILS = /^(?:raises?|throws?)(?: an?)?(?: exception| error)? (?=\S+ \S)/i;
const IS_SUBJECT = /^(.+) (?:raises|throws|should raise|should throw)(?: an?)? \S*(?:error|exception)`?$/i;

/** What the first of these tests that says so calls its case. A sentence wins. */
export function caseOf(evidence: FeatureEvidence, met: Met): TestWording | undefined {
  return bestOf(wordingsOf(evidence, met));
}

/** A test may meet an error on its way, and be named after something else. */
export function causeOfFailure(evidence: FeatureEvidence, met: Met): TestWording | undefined {
  const isOfFailure = ({ text }: TestWording): boolean =>
    FAILS.test(text) || (IS_AMISS.test(text) && !/\b(returns|gives)\b/i.test(text));
  return bestOf(wordingsOf(evidence, met).filter(isOfFailure));
}

function wordingsOf(evidence: FeatureEvidence, met: Met): TestWording[] {
  return unique(met.map(({ test }) => functionOfTest(test))).flatMap((id) => {
    const test = evidence.graph.tests.get(id);
    return (test && wordingOf(evidence, test, subjectOf(evidence, test))) ?? [];
  });
}

/** A label that names nothing amiss is most often only the name of what is tested. */
function bestOf(wordings: readonly TestWording[]): TestWording | undefined {
  return (
    wordings.find(({ isSentence }) => isSentence) ??
    wordings.find(({ text }) => text.includes(' ') && IS_AMISS.test(text))
  );
}

/** A whole sentence, with the case in which the claim holds. */
export function inCase(claim: string, cause: TestWording | undefined): string {
  if (!cause) return `${claim}.`;
  // Of "it raises an error on a timeout", only the condition is news.
  const [, condition] = FAILS_ON.exec(cause.text) ?? [];
  if (condition) return `${capitalised(condition)}, ${uncapitalised(claim)}.`;
  // Of "a blank name raises an error", only its kind is missing.
  const [, what] = IS_SUBJECT.exec(cause.text) ?? [];
  const [, how] = / ((?:raises|throws) .*)/.exec(claim) ?? [];
  const [, first] =
    !cause.isDocumented && !readsAsProse(cause.text) ? (CONDITION_FIRST.exec(cause.text) ?? []) : [];
  if (first) return `${capitalised(first)}, ${uncapitalised(claim)}.`;
  if (what && how) return `${capitalised(what)} ${how}.`;
  const label = cause.isSentence ? cause.text : cause.text.replace(ONLY_SAYS_IT_FAILS, '');
  const [subject] = /^`[^`]+` /.exec(claim) ?? [];
  const rest =
    subject && label.startsWith(subject) ? `it ${claim.slice(subject.length)}` : uncapitalised(claim);
  return `${capitalised(label)}${/^with(out)? /i.test(label) ? ',' : ':'} ${rest}.`;
}
