import { groupBy } from '../../../base/collections.js';
import { codeSpan } from '../../../base/markdown.js';
import type { TestId } from '../../../dataset/schema/test-id.js';
import { termsOf } from '../../../extractors/seam/conventions.js';
import type { Example, LineKey, ObservationOf } from '../../../extractors/seam/observation.js';
import { isCallable } from '../../graph/graph.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { namedHelpers } from '../evidence/helper-names.js';
import { optionsOf } from '../evidence/option-names.js';
import { causeOfFailure, inCase } from './causes.js';
import { type Draft, detailOn, isUnseen, quoted, testsIn } from './draft.js';

type Raised = ObservationOf<'error'>;

/** Python names a function after the test that defined it. */
const IN_TEST = /[\w.]+\.<locals>\./g;
const EXPECTS_ERROR = /raise|throw|reject/i;

/** An error whose cause is not in its sentence is `isVague`. An example shows it better. */
export type ErrorDraft = Draft & { isVague: boolean; type: string; origin: LineKey };

/** Each error as it was raised: its type, its text, and the smallest inputs that caused it. */
export function errorFacts(evidence: FeatureEvidence): ErrorDraft[] {
  const { graph, nodeAt, candidate } = evidence;
  // What a route or a command raises is told as its response.
  const isEntry = ({ at, origin }: Raised): boolean =>
    candidate.entryPoints?.some(({ node, kind }) => kind !== 'handler' && node === nodeAt(at ?? origin)) ??
    false;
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
  // A guard is checked at the end of a test of something else, whose name would give it a false cause.
  const isOfGuard = ({ message }: Raised): boolean =>
    evidence.twists?.some(({ refuses, to }) => refuses && to === message) ?? false;
  const raised = evidence
    .seen('error')
    .filter((error) => !isOfGuard(error))
    .map(withoutHelper)
    .map(byOwnName)
    .filter((error) => !isEntry(error) && !isSwallowed(evidence, error) && (error.origin ?? error.at));
  const byCause = groupBy(raised, ({ origin, at, type }) => `${origin ?? at} ${type}`);
  const causes = new Set<string>();
  return [...byCause.values()].flatMap(
    (group) => describe(evidence, group.toSorted(byClarity), causes) ?? [],
  );
}

/** A decorator of the project's own may turn an error into a result. Then no example shows it, and its test expects none. */
function isSwallowed(evidence: FeatureEvidence, { at, test, type }: Raised): boolean {
  const { nodeAt, observed } = evidence;
  const node = nodeAt(at);
  const isWrapped =
    node?.decorated && node.uses.some((link) => link.kind === 'loads' && isCallable(link.node));
  return (
    Boolean(isWrapped) &&
    !observed.examples.some(({ transcript }) => transcript.includes(type)) &&
    !expectsError(evidence, test)
  );
}

export function expectsError({ demandsOfCase }: FeatureEvidence, test: TestId): boolean {
  return demandsOfCase(test).some(({ kind, value }) => kind === 'attribute' && EXPECTS_ERROR.test(value));
}

/** `causes` are those that earlier errors were given. One test may meet several. */
function describe(
  evidence: FeatureEvidence,
  group: readonly Raised[],
  causes: Set<string>,
): ErrorDraft | undefined {
  const [best] = group;
  const node = evidence.nodeAt(group.find(({ at }) => at)?.at ?? best?.origin ?? null);
  if (!best || !node) return undefined;
  const owner = evidence.ownerOf(node);
  const guard = guardOf(evidence, best);
  const isExact = isWhole(best) && !best.is_method && isRepeatable(evidence, best);
  const cause = causeOfFailure(evidence, [best]);
  // An error that only passes through is worth a word where its test is named after it.
  if (!isExact && !guard && !best.origin && !cause) return undefined;

  const { raise } = termsOf(evidence.graph.codebase.conventions);
  const name = codeSpan((isUnseen(owner) && owner.holder ? owner.holder : owner).name);
  // The wording of an error that only passes through is not the feature's to choose.
  const hasWording = isStatus(best) || (best.origin && best.message && !isTestData(evidence, best));
  const error = hasWording
    ? errorOf(best, isExact || !isFilledIn(evidence, best) ? 'the message' : 'a message such as')
    : codeSpan(best.type);
  const fact = (text: string, told: readonly Raised[], more?: Partial<ErrorDraft>): ErrorDraft => ({
    ...detailOn(evidence, node, {
      kind: 'error',
      text,
      tests: testsIn(group),
      quotes: [best.message],
    }),
    ...{
      shows: told.flatMap(({ lines }) => lines),
      type: best.type,
      origin: best.origin ?? '',
      isVague: false,
      ...more,
    },
  });
  // The condition holds in that one method.
  const guarded = node.constructs || !node.ownName.startsWith('__') ? name : codeSpan(node.name);
  if (guard) return fact(`${guarded} ${raise}s ${error} when ${asCondition(guard)}.`, group);
  if (isExact) {
    const [other] = group.filter((each) => isWhole(each) && !each.is_method && callOf(each) !== callOf(best));
    const isAlike = other?.callee === best.callee && (!isStatus(best) || other.message === best.message);
    const also = other && isAlike ? [other] : [];
    const likewise = also.map(
      (each) =>
        ` So does ${callOf(each)}${each.message === best.message || !hasWording ? '' : ', with a message to match'}.`,
    );
    return fact(`${callOf(best)} ${raise}s ${error}.${likewise.join('')}`, [best, ...also]);
  }
  if (cause?.isSentence) {
    const isAgain = causes.has(`${name} ${cause.text}`);
    causes.add(`${name} ${cause.text}`);
    if (isAgain) return fact(`${name} can also ${raise} ${error}.`, [best], { isVague: true });
    return fact(inCase(`${name} ${raise}s ${error}`, cause), [best], { cause: cause.text });
  }

  // To give nothing is an input too, where there is something to give.
  const isBare = best.arguments === '' && optionsOf(evidence.graph.codebase, node).length > 0;
  const hasCall = (hasInput(best) || (isBare && !cause)) && isWhole(best) && !/(^|\.)_/.test(best.callee);
  // With neither an input nor words of its own, it says only that something can go wrong.
  if (!hasCall && !cause && !/\p{L}{2}/u.test(best.message)) return undefined;
  const claim = `${hasCall ? callOf(best) : name} can ${raise} ${error}`;
  const shows = hasCall || cause ? best.lines : [best.origin ?? ''];
  return fact(inCase(claim, hasCall ? undefined : cause), [], { shows, isVague: true });
}

/** Whether an example has an error that the same lines raised. A command prints only its message. */
export function isShownBy(examples: readonly Example[], { type, origin, quotes = [] }: ErrorDraft): boolean {
  const signs = [type, ...quotes.filter((message) => message.includes(' '))];
  return examples.some(
    ({ transcript, lines }) => signs.some((sign) => transcript.includes(sign)) && lines.includes(origin),
  );
}

/** With no message, it says no more than documentation that names its type. */
export function isDocumentedIn(told: readonly Draft[], { type, topic, text }: ErrorDraft): boolean {
  return (
    text.endsWith(`${codeSpan(type)}.`) &&
    told.some((each) => each.topic === topic && each.shows === undefined && each.text.includes(type))
  );
}

/** Whether the message is a text that the test gave a mock, and that the feature only passed on. */
function isTestData(
  { candidate, notes, demandsOfCase }: FeatureEvidence,
  { test, message }: Raised,
): boolean {
  const own = [...candidate.removed].flatMap(notes.mentionsOf).filter(({ kind }) => kind === 'text');
  const words = (text: string): string[] => text.match(/\p{L}+ \p{L}+/gu) ?? [];
  return (
    demandsOfCase(test).some(({ value }) => value === message) &&
    !own.some(({ value }) => value === message || words(value).some((pair) => message.includes(pair)))
  );
}

/** Whether its message has one test's values in it, in the fields of a template. */
function isFilledIn({ nodeAt, notes, graph }: FeatureEvidence, { origin, message }: Raised): boolean {
  const node = nodeAt(origin);
  return (node ? notes.mentionsOf(node) : []).some(({ value }) => {
    const pieces = value.split(graph.codebase.conventions.placeholder);
    return (
      pieces.length > 1 && /\p{L}{2}/u.test(pieces.join()) && pieces.every((piece) => message.includes(piece))
    );
  });
}

function isStatus({ type, message }: Pick<Raised, 'type' | 'message'>): boolean {
  return type === 'SystemExit' && /^-?\d+$/.test(message);
}

/** An error that was given several values has those for a message. */
function errorOf({ type, message }: Raised, lead: string): string {
  if (isStatus({ type, message })) return codeSpan(`${type}(${message})`);
  return /^\(.+,( .+)?\)$/s.test(message)
    ? quoted(type + message)
    : `${codeSpan(type)} with ${lead} ${quoted(message.replace(IN_TEST, ''))}`;
}

/** Whether the call alone gave the same error in a session, without the files or the state that its test had made. */
function isRepeatable({ observed }: FeatureEvidence, error: Raised): boolean {
  const { callee, type, message } = error;
  // Many inputs give the same status.
  const call = isStatus(error) ? `${callee}(${error.arguments})` : callee;
  return observed.examples.some(
    ({ isFresh, given, fixtures, transcript, steps }) =>
      !isFresh &&
      !given &&
      !fixtures &&
      steps === 1 &&
      [call, type, message].every((text) => transcript.includes(text)),
  );
}

/** Only where the interface itself raises, since a helper's parameters mean nothing to a caller. */
function guardOf({ nodeAt, notes }: FeatureEvidence, { at, origin }: Raised): string | undefined {
  const node = nodeAt(origin);
  if (!node || node !== nodeAt(at)) return undefined;
  return notes.guardsOf(node).find(({ line }) => origin === `${node.file}:${line}`)?.code;
}

/** A bare name is no clause. */
function asCondition(code: string): string {
  const [, not, name] = /^(not |!)?([\w.]+)$/.exec(code) ?? [];
  return name ? `${codeSpan(name)} is ${not ? 'falsy' : 'truthy'}` : codeSpan(code);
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
