import { groupBy, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import { functionOfTest } from '../../../dataset/schema/test-id.js';
import { termsOf } from '../../../extractors/seam/conventions.js';
import type { ObservationOf } from '../../../extractors/seam/observation.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { type Draft, detailOn, quoted, testsIn } from './draft.js';
import { capitalised, uncapitalised } from './grammar.js';
import { subjectOf } from './requirements.js';
import { type TestWording, wordingOf } from './test-names.js';

type Raised = ObservationOf<'error'>;

const MAX_INPUTS = 3;
const FAILS_ON = /\b(?:raise[sd]?|fails?|throws?)\b.*? ((?:on|when|if|for|without) .+)/i;

/** Each error as it was raised: its type, its text, and the smallest inputs that caused it. */
export function errorFacts(evidence: FeatureEvidence): Draft[] {
  const { graph, nodeAt, candidate } = evidence;
  // What a route or a command raises is told as its response.
  const isEntry = ({ at }: Raised): boolean =>
    candidate.entryPoints?.some(({ node, kind }) => kind !== 'handler' && node === nodeAt(at)) ?? false;
  // A framework may call a helper directly, as a callback. Its name and arguments are the solver's choice.
  const withoutHelper = (error: Raised): Raised =>
    namedHelpers(evidence, codeSpan(error.callee)).length > 0 ? { ...error, arguments: '...' } : error;
  // A reader does not know the subclass that a test made.
  const known = new Set(
    [...graph.nodes.values()].flatMap(({ role, name }) => (role === 'source' ? name : [])),
  );
  function byOwnName(error: Raised): Raised {
    const [subclass = ''] = error.callee.split('.');
    const own = error.is_method && !known.has(subclass) ? nodeAt(error.at) : undefined;
    if (!own) return error;
    const message = error.message.replaceAll(subclass, () => own.holder?.name ?? subclass);
    return { ...error, callee: own.name, message };
  }
  const raised = evidence
    .seen('error')
    .map(withoutHelper)
    .map(byOwnName)
    .filter((error) => !isEntry(error) && (error.origin ?? error.at));
  const byCause = groupBy(raised, ({ origin, at, type }) => `${origin ?? at} ${type}`);
  return [...byCause.values()].flatMap((group) => describe(evidence, group.toSorted(byClarity)) ?? []);
}

function describe(evidence: FeatureEvidence, group: readonly Raised[]): Draft | undefined {
  const [best] = group;
  const node = evidence.nodeAt(group.find(({ at }) => at)?.at ?? best?.origin ?? null);
  if (!best || !node) return undefined;
  const { name } = evidence.ownerOf(node);
  // The wording of an error that only passes through is not the feature's to choose.
  const error = best.origin && best.message ? errorOf(best) : codeSpan(best.type);
  const guard = guardOf(evidence, best);
  const isExact = isWhole(best) && !best.is_method && isRepeatable(evidence, best);
  const cause = caseOf(evidence, [best]);
  if (!isExact && !guard && !best.origin && !cause?.isSentence) return undefined;

  const subject = hasInput(best) && (isExact || !guard) ? callOf(best) : codeSpan(name);
  // Beside the input itself, the mere name of a case is noise.
  const isPlain = isExact || (hasInput(best) && isWhole(best) && !cause?.isSentence);
  // Otherwise it may depend on a state that the sentence does not give.
  const isCertain = isExact || guard || (cause && !isPlain);
  const { raise } = termsOf(evidence.graph.codebase.conventions);
  const claim = `${subject} ${isCertain ? `${raise}s` : `can ${raise}`} ${error}`;
  const alike = group.filter(
    (each) => hasInput(each) && (isExact ? isWhole(each) : caseOf(evidence, [each])?.text === cause?.text),
  );
  const others = unique(alike.map(callOf))
    .filter((call) => call !== callOf(best))
    .slice(0, subject === callOf(best) ? MAX_INPUTS - 1 : 0);
  const isSameMessage = !best.origin || alike.every(({ message }) => message === best.message);
  const does = others.length > 1 ? 'do' : 'does';
  const sentences = [
    guard && !isExact ? `${claim} when ${codeSpan(guard)}.` : inCase(claim, isPlain ? undefined : cause),
    others.length > 0 &&
      `So ${isCertain ? does : 'can'} ${inWords(others)}${isSameMessage ? '' : ', with a message to match'}.`,
    guard && isExact && `It does whenever ${codeSpan(guard)}.`,
  ];
  const told = group.filter((each) => each === best || guard || others.includes(callOf(each)));
  return detailOn(evidence, node, {
    kind: 'error',
    text: sentences.filter(Boolean).join(' '),
    tests: testsIn(group),
    cause: isPlain || guard ? undefined : cause?.text,
    quotes: [best.message],
    shows: guard || cause || hasInput(best) ? told.flatMap(({ lines }) => lines) : [best.origin ?? ''],
  });
}

/** An error that was given several values has those for a message. */
function errorOf({ type, message }: Raised): string {
  return /^\(.+, .+\)$/s.test(message)
    ? quoted(type + message)
    : `${codeSpan(type)} with the message ${quoted(message)}`;
}

/** Whether the call alone gave the same error in a session, without the files or the state that its test had made. */
function isRepeatable({ observed }: FeatureEvidence, { callee, type, message }: Raised): boolean {
  return observed.examples.some(
    ({ isFresh, transcript, steps }) =>
      !isFresh && steps === 1 && [callee, type, message].every((text) => transcript.includes(text)),
  );
}

/** Only where the interface itself raises, since a helper's parameters mean nothing to a caller. */
function guardOf({ nodeAt, notes }: FeatureEvidence, { at, origin }: Raised): string | undefined {
  const node = nodeAt(origin);
  if (!node || node !== nodeAt(at)) return undefined;
  return notes.guardsOf(node).find(({ line }) => origin === `${node.file}:${line}`)?.code;
}

/** What the first of these tests that says so calls its case. A sentence wins. */
export function caseOf(evidence: FeatureEvidence, met: readonly { test: string }[]): TestWording | undefined {
  const wordings = unique(met.map(({ test }) => functionOfTest(test))).flatMap((id) => {
    const test = evidence.graph.tests.get(id);
    return (test && wordingOf(evidence, test, subjectOf(evidence, test))) ?? [];
  });
  // One word is most often only the name of what is tested.
  return wordings.find(({ isSentence }) => isSentence) ?? wordings.find(({ text }) => text.includes(' '));
}

/** A whole sentence, with the case in which the claim holds. */
export function inCase(claim: string, cause: TestWording | undefined): string {
  if (!cause) return `${claim}.`;
  // Of "it raises an error on a timeout", only the condition is news.
  const [, condition] = FAILS_ON.exec(cause.text) ?? [];
  if (condition) return `${capitalised(condition)}, ${uncapitalised(claim)}.`;
  if (!cause.isSentence) return `${claim} (case: ${cause.text}).`;
  return `${capitalised(cause.text)}: ${uncapitalised(claim)}.`;
}

function callOf({ callee, arguments: given }: Raised): string {
  return quoted(given === null ? callee : `${callee}(${given})`);
}

function isWhole({ arguments: given }: Raised): boolean {
  return given !== null && !/(^|, )\.\.\.(,|$)|…/.test(given);
}

function hasInput({ arguments: given }: Raised): boolean {
  return Boolean(given) && given !== '...';
}

/** A call that can be shown whole comes first, then one of the interface, then a short one. */
function byClarity(a: Raised, b: Raised): number {
  const rank = (each: Raised): number =>
    4 * Number(isWhole(each) && !each.is_method) + 2 * Number(hasInput(each)) + Number(each.at !== null);
  return rank(b) - rank(a) || callOf(a).length - callOf(b).length;
}
