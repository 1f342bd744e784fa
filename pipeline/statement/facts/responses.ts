import { groupBy, lookUp, unique } from '../../../base/collections.js';
import { compactJson } from '../../../base/json.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Example, LineKey, Observation, ObservationOf } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { usedIn } from '../evidence/example-uses.js';
import { isExemplified } from '../evidence/exchanges.js';
import { caseOf, inCase } from './causes.js';
import { type Draft, detailOn, quoted, testsIn, topicOf } from './draft.js';
import { uncapitalised } from './grammar.js';
import { shapeOfJson } from './json-shape.js';
import type { TestWording } from './test-names.js';

type Exchange = ObservationOf<'request'>;

const MAX_BODY = 240;
const MAX_REQUEST = 80;
const MAX_SHAPE = 700;
const LONG_SHAPE = 80;

/** One route's exchanges. `method` is given where it has several. */
interface Route {
  node: Node;
  exchanges: Exchange[];
  method: string | undefined;
}

/** The exchanges that got one answer. */
interface Outcome {
  status: number;
  /** What follows the status in a sentence. */
  content: string;
  cause: TestWording | undefined;
  /** What the route's own declaration says of the status. */
  reason: string | undefined;
  exchanges: Exchange[];
  shows: LineKey[];
}

/** What each route takes and gives beyond the examples. Only errors are quoted whole, so no test can be answered from these. */
export function responseFacts(evidence: FeatureEvidence, examples: readonly Example[]): Draft[] {
  const byRoute = groupBy(received(evidence), (exchange) => entryOf(evidence, exchange, 'route'));
  const nodes = [...byRoute.keys()].filter((node) => node !== undefined).sort(bySourceOrder);
  const routes = nodes.flatMap((node) =>
    [...groupBy(lookUp(byRoute, node), methodOf)].map(
      ([method, exchanges], _, methods): Route => ({
        node,
        exchanges,
        method: methods.length > 1 ? method : undefined,
      }),
    ),
  );
  const firstWithShape = new Map<string, Node>();
  return routes.flatMap((route) => {
    const outcomes = outcomesOf(evidence, route, firstWithShape);
    const shown = examples.filter((example) =>
      route.exchanges.some((each) => isExemplified([example], each)),
    );
    const words = new Set(shown.flatMap(({ transcript }) => transcript.match(/\w+/g) ?? []));
    const isNews = ({ text }: Draft): boolean =>
      (
        text
          .match(/`[^`]*`|\b\d{3}\b/g)
          ?.join()
          .match(/\w+/g) ?? []
      ).some((word) => !words.has(word));
    const isShown = ({ status, content, exchanges }: Outcome): boolean =>
      (status >= 300 || !content.includes('JSON')) && exchanges.some((each) => isExemplified(shown, each));
    const unshown = outcomes.filter((outcome) => !isShown(outcome));
    const hasExample = examples.some((example) => usedIn(evidence, example).includes(route.node));
    const answers = answerFacts(evidence, route, unshown, hasExample);
    return [...inputFacts(evidence, route), ...answers].filter(
      (fact) => fact.kind === 'error' || isNews(fact),
    );
  });
}

function subjectOf({ method }: Route): string {
  return method ? codeSpan(method) : 'It';
}

function inputFacts(evidence: FeatureEvidence, route: Route): Draft[] {
  const accepted = route.exchanges.filter(({ status }) => status < 400);
  const query = unique(
    accepted.flatMap(({ request }) => [...new URLSearchParams(request.split('?')[1]).keys()]),
  );
  const sent = shapeOfJson(
    accepted.map(({ sent }) => sent),
    () => false,
  );
  const takes = [
    ...(query.length > 0
      ? [`the query ${query.length > 1 ? 'parameters' : 'parameter'} ${inWords(query.map(codeSpan))}`]
      : []),
    ...(sent && sent !== '{}' && sent.length <= MAX_SHAPE ? [`data of the form ${codeSpan(sent)}`] : []),
  ];
  if (takes.length === 0) return [];
  const text = `${subjectOf(route)} takes ${inWords(takes)}.`;
  return [detailOn(evidence, route.node, { kind: 'parameter', text, level: 'fuzzy-3' })];
}

/** Errors of which only the status is known share the last sentence. */
function answerFacts(
  evidence: FeatureEvidence,
  route: Route,
  outcomes: readonly Outcome[],
  hasExample: boolean,
): Draft[] {
  const isUnexplained = ({ status, cause }: Outcome): boolean => status >= 400 && !cause;
  const groups = groupBy(outcomes, (outcome) =>
    isUnexplained(outcome) && !outcome.content ? 'bare' : outcome,
  );
  return [...groups]
    .sort(([a], [b]) => Number(a === 'bare') - Number(b === 'bare'))
    .map(([, group]) => {
      const [first] = group;
      // Beside an example that leads elsewhere, "answers" would contradict it.
      const isAnother = hasExample && !first.cause && first.status >= 300;
      const verb = isAnother ? 'can also answer' : isUnexplained(first) ? 'can answer' : 'answers';
      const statuses = inWords(group.map(withReason)).replace(/ and (?=\d{3}\b)/, ' or ');
      const query = group.length === 1 && isUnexplained(first) ? shortQuery(first.exchanges) : undefined;
      const instance = query ? `, for example to ${quoted(query)}` : '';
      return detailOn(evidence, route.node, {
        kind: first.status >= 400 ? 'error' : 'returns',
        text: inCase(`${subjectOf(route)} ${verb} ${statuses}${first.content}${instance}`, first.cause),
        tests: testsIn(group.flatMap(({ exchanges }) => exchanges)),
        cause: first.cause?.text,
        shows: group.flatMap(({ shows }) => shows),
      });
    });
}

/** A request whose query may hold the cause of its error. */
function shortQuery(exchanges: readonly Exchange[]): string | undefined {
  return exchanges
    .map(({ request }) => request)
    .find((request) => request.includes('?') && request.length <= MAX_REQUEST);
}

function withReason({ status, reason }: Outcome): string {
  return reason ? `${status} (${reason})` : `${status}`;
}

function outcomesOf(evidence: FeatureEvidence, route: Route, firstWithShape: Map<string, Node>): Outcome[] {
  const { node, exchanges } = route;
  const texts = [...evidence.candidate.removed]
    .flatMap(evidence.notes.mentionsOf)
    .flatMap(({ kind, value }) => (kind === 'text' ? value : []));
  const { signatures, documentation } = evidence.graph.codebase.outline(node.id);
  const declared = [...signatures, ...documentation.map(({ text }) => text)].join('\n');

  function contentOf(group: readonly Exchange[], first: Exchange): string {
    const { status, location, type, body } = first;
    if (errorBody(first, texts)) return ` with ${quoted(errorBody(first, texts))}`;
    if (location) return ` with the location ${quoted(location)}`;
    if (status >= 400) return '';
    const shape = shapeOfJson(
      group.map(({ body }) => body),
      (value) => texts.includes(value),
    );
    if (!shape || shape.length > MAX_SHAPE) return type && body ? ` with ${codeSpan(type)}` : '';
    // Routes of one resource answer alike, and a long form is given once.
    const earlier = firstWithShape.get(shape) ?? node;
    firstWithShape.set(shape, earlier);
    return earlier !== node && shape.length > LONG_SHAPE
      ? ` with the same form of JSON as ${topicOf(evidence, earlier)}`
      : ` with JSON of the form ${codeSpan(shape)}`;
  }

  const groups = groupBy(
    exchanges,
    (each) => `${each.status} ${each.location} ${each.type} ${errorBody(each, texts)}`,
  );
  return [...groups.values()]
    .sort(([a], [b]) => a.status - b.status)
    .map((group) => {
      const [first] = group;
      const { status, location, lines } = first;
      const needsCause = groups.size > 1 && (status >= 400 || location);
      const cause = needsCause ? caseOf(evidence, namedAfter(evidence, route, group)) : undefined;
      const isExplained = status < 400 || cause || errorBody(first, texts) || declared.includes(`${status}`);
      const shows = isExplained
        ? lines.filter((line) => group.every((each) => each.lines.includes(line)))
        : [];
      const [, reason] = new RegExp(`\\b${status}: *['"]([\\w ]+)\\.?['"]`).exec(declared) ?? [];
      return {
        status,
        content: contentOf(group, first),
        reason: reason && uncapitalised(reason),
        cause,
        exchanges: group,
        shows,
      };
    });
}

/** Those whose test meets no other answer of the route, and ends with them. */
function namedAfter(evidence: FeatureEvidence, { exchanges }: Route, group: readonly Exchange[]): Exchange[] {
  return group.filter(
    (exchange) =>
      exchanges.every((each) => each.test !== exchange.test || group.includes(each)) &&
      received(evidence).findLast(({ test }) => test === exchange.test) === exchange,
  );
}

/** Empty unless it is worth quoting. An error page that has none of the feature's `texts` is the framework's. */
function errorBody({ status, type, body }: Exchange, texts: readonly string[]): string {
  const isOwn = texts.some((text) => text.trim().includes(' ') && body.includes(text.trim()));
  const isQuotable = status >= 400 && isOwn && type !== 'text/html' && compactJson(body).length <= MAX_BODY;
  return isQuotable ? compactJson(body) : '';
}

/** The removed route or command whose code ran for a request or a command line. */
export function entryOf(
  { graph, candidate, nodeAt, ownerOf }: FeatureEvidence,
  seen: Observation,
  kind: 'route' | 'command',
): Node | undefined {
  // For a command in another process, there is only the trace of the whole test, and the words typed.
  const isTyped = (node: Node): boolean =>
    seen.event === 'command' &&
    seen.words.includes(candidate.entryPoints?.find((entry) => entry.node === node)?.label ?? '');
  const ran =
    seen.lines.length > 0
      ? unique(seen.lines.flatMap((line) => nodeAt(line) ?? []))
      : graph.ranIn(seen.test).filter(isTyped);
  const isParent = (node: Node): boolean =>
    candidate.entryPoints?.some(({ group }) => group === node) ?? false;
  const entries = (candidate.entryPoints ?? []).filter(
    ({ node, kind: own }) =>
      own === kind && !isParent(node) && ran.some((each) => each === node || each.holder === node),
  );
  return entries.length === 1 && entries[0] ? ownerOf(entries[0].node) : undefined;
}

function received({ seen }: FeatureEvidence): Exchange[] {
  return seen('request').filter(({ at }) => at === null);
}

function methodOf({ request }: Exchange): string {
  return request.split(' ', 1)[0] ?? '';
}
