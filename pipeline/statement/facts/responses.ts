import { groupBy, lookUp, unique } from '../../../base/collections.js';
import { codeSpan, inWords } from '../../../base/markdown.js';
import type { Observation, ObservationOf } from '../../../extractors/seam/observation.js';
import type { Node } from '../../graph/graph.js';
import { bySourceOrder } from '../../select/candidate.js';
import type { FeatureEvidence } from '../evidence/evidence.js';
import { type Draft, detailOn, quoted, testsIn } from './draft.js';
import { caseOf, inCase } from './errors.js';
import { shapeOfJson } from './json-shape.js';

type Exchange = ObservationOf<'request'>;

const MAX_BODY = 240;
const MAX_SHAPE = 700;
const LONG_SHAPE = 100;
const SHAPE = /JSON of the form `.*`/;
const BARE_ERROR = /(?<=can answer )\d{3}(?=\.$)/;

/** What each route takes and gives. Only errors are quoted whole, so no test can be answered from these. */
export function responseFacts(evidence: FeatureEvidence): Draft[] {
  const byRoute = groupBy(received(evidence), (exchange) => entryOf(evidence, exchange, 'route'));
  const routes = [...byRoute.keys()].filter((route) => route !== undefined).sort(bySourceOrder);
  return withoutRepeatedShapes(
    routes.flatMap((route) =>
      [...groupBy(lookUp(byRoute, route), methodOf)].flatMap(([method, exchanges], _, methods) =>
        withStatusesJoined(routeFacts(evidence, route, exchanges, methods.length > 1 ? method : undefined)),
      ),
    ),
  );
}

/** Routes of one resource answer alike, and a long form is given once. */
function withoutRepeatedShapes(drafts: readonly Draft[]): Draft[] {
  return drafts.map((draft) => {
    const [shape = ''] = SHAPE.exec(draft.text) ?? [];
    const first = shape.length > LONG_SHAPE && drafts.find(({ text }) => text.includes(shape));
    if (!first || first.topic === draft.topic) return draft;
    return {
      ...draft,
      text: draft.text.replace(shape, () => `the same form of JSON as ${first.topic}`),
    };
  });
}

/** Errors of which only the status is known share a sentence. */
function withStatusesJoined(drafts: readonly Draft[]): Draft[] {
  const [first, ...others] = drafts.filter(({ text }) => BARE_ERROR.test(text));
  if (!first) return [...drafts];
  const all = [first, ...others];
  const statuses = all.flatMap(({ text }) => BARE_ERROR.exec(text)?.[0] ?? []);
  const joined: Draft = {
    ...first,
    text: first.text.replace(BARE_ERROR, inWords(statuses).replace(' and ', ' or ')),
    tests: unique(all.flatMap(({ tests }) => tests)),
    shows: all.flatMap(({ shows = [] }) => shows),
  };
  return [...drafts.filter((draft) => !all.includes(draft)), joined];
}

function routeFacts(
  evidence: FeatureEvidence,
  route: Node,
  exchanges: Exchange[],
  method: string | undefined,
): Draft[] {
  const texts = [...evidence.candidate.removed].flatMap(evidence.notes.mentionsOf);
  const isOwnText = (value: string): boolean =>
    texts.some((each) => each.kind === 'text' && each.value === value);
  // An error page that has none of the feature's words is the framework's.
  const quotable = ({ status, type, body }: Exchange): string => {
    const isOwn = texts.some(
      ({ kind, value }) => kind === 'text' && value.trim().includes(' ') && body.includes(value.trim()),
    );
    return status >= 400 && isOwn && type !== 'text/html' && compact(body).length <= MAX_BODY
      ? compact(body)
      : '';
  };
  const start = (verb: string): string => (method ? `${codeSpan(method)} ${verb}` : `It ${verb}`);
  const { signatures, documentation } = evidence.graph.codebase.outline(route.id);
  const declared = [...signatures, ...documentation.map(({ text }) => text)].join('\n');
  const accepted = exchanges.filter(({ status }) => status < 400);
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

  const outcomes = groupBy(
    exchanges,
    (each) => `${each.status} ${each.location} ${each.type} ${quotable(each)}`,
  );
  const answers = [...outcomes.values()]
    .sort(([a], [b]) => (a?.status ?? 0) - (b?.status ?? 0))
    .flatMap(([first, ...others]) => {
      if (!first) return [];
      const group = [first, ...others];
      const isError = first.status >= 400;
      // A test that also meets other answers is not named after this one.
      const alone = group.filter(({ test }) =>
        exchanges.every((each) => each.test !== test || group.includes(each)),
      );
      const last = alone.filter(
        (each) => received(evidence).findLast(({ test }) => test === each.test) === each,
      );
      const cause = outcomes.size > 1 && (isError || first.location) ? caseOf(evidence, last) : undefined;
      const verb = outcomes.size > 1 && isError && !cause ? 'can answer' : 'answers';
      const isExplained = !isError || cause || quotable(first) || declared.includes(`${first.status}`);
      return detailOn(evidence, route, {
        kind: isError ? 'error' : 'returns',
        text: inCase(
          `${start(verb)} ${first.status}${quotable(first) ? ` with ${quoted(quotable(first))}` : contentOf(first, group, isOwnText)}`,
          cause,
        ),
        tests: testsIn(group),
        cause: cause?.text,
        shows: isExplained
          ? first.lines.filter((line) => group.every(({ lines }) => lines.includes(line)))
          : [],
      });
    });
  const input = detailOn(evidence, route, {
    kind: 'parameter',
    text: `${start('takes')} ${inWords(takes)}.`,
    level: 'fuzzy-3',
  });
  return [...(takes.length > 0 ? [input] : []), ...answers];
}

function contentOf(
  { status, location, type, body }: Exchange,
  group: readonly Exchange[],
  isOwnText: (value: string) => boolean,
): string {
  if (location) return ` with the location ${quoted(location)}`;
  if (status >= 400) return '';
  const shape = shapeOfJson(
    group.map(({ body }) => body),
    isOwnText,
  );
  if (shape && shape.length <= MAX_SHAPE) return ` with JSON of the form ${codeSpan(shape)}`;
  return type && body ? ` with ${codeSpan(type)}` : '';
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

/** JSON without its indentation. */
export function compact(body: string): string {
  return /^\s*[[{]/.test(body)
    ? body
        .trim()
        .replace(/(?<=,)\n\s*/g, ' ')
        .replace(/\n\s*/g, '')
    : body.trim();
}
