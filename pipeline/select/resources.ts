import { groupBy, unique } from '../../base/collections.js';
import { type EntryPoint, fixedPart, pathOf } from '../graph/entry-points.js';
import type { Graph } from '../graph/graph.js';

/** A segment of a path that says what a route is about. */
export interface Segment {
  text: string;
  /** The same for `post` and `posts`. */
  stem: string;
}

/** These say where an interface is mounted, or what is done, and not to what. */
const SAYS_NOTHING =
  /^(api|rest|v\d+|action|add|all|create|delete|detail|edit|index|list|new|remove|search|set|show|update|view)$/i;

/**
 * Each route's path from its resource on. That is the last segment which other paths start with, or which one file
 * has under several others. So `/users/{id}/posts` is about posts, and `/me/followers` about followers.
 */
export function resourcePaths(
  { keywords }: Graph,
  routes: readonly EntryPoint[],
): Map<EntryPoint, Segment[]> {
  const paths = routes.map((route) => {
    const [request = route.label] = route.registrations.flatMap(({ requests }) => requests);
    const segments = fixedPart(pathOf(request))
      .split('/')
      .filter((text) => !SAYS_NOTHING.test(text))
      .map((text): Segment => ({ text, stem: keywords(text).join(' ') }))
      .filter(({ stem }) => stem !== '');
    return { route, segments, first: segments[0]?.stem, last: segments.at(-1)?.stem };
  });
  const nested = [...groupBy(paths, ({ route, last }) => `${route.node.file} ${last}`).values()].filter(
    (alike) => unique(alike.map(({ first }) => first)).length > 1,
  );
  const resources = new Set([...paths.map(({ first }) => first), ...nested.map(([{ last }]) => last)]);
  return new Map(
    paths.map(({ route, segments }) => [
      route,
      segments.slice(segments.findLastIndex(({ stem }) => resources.has(stem))),
    ]),
  );
}
