import { posix } from 'node:path';
import { closest } from 'fastest-levenshtein';
import { UsageError } from '../../base/errors.js';
import type { Tree } from '../../tree/tree.js';
import { type Graph, withMembers } from '../graph/graph.js';
import type { Anchor } from './anchors.js';

/** What `--feature` names. */
export interface Requested {
  files: string[];
  name: string | undefined;
}

/** Needs only the source, so that a mistyped path is found before anything is installed. */
export function findRequested(feature: string, tree: Tree): Requested {
  const [given = '', ...names] = feature.split('::');
  const path = posix.normalize(given).replace(/\/$/, '');
  const paths = [...tree.keys()];
  const files = paths.filter((file) => file === path || file.startsWith(`${path}/`));
  if (files.length > 0) return { files, name: names.join('.') || undefined };
  const hint = paths.find((file) => file.endsWith(`/${path}`)) ?? closest(path, paths);
  throw new UsageError(`--feature: the repository has no ${path}. Did you mean ${hint}?`);
}

export function requestedAnchor(graph: Graph, { files, name }: Requested): Anchor {
  const source = files.flatMap((file) => graph.files.get(file) ?? []).filter(({ role }) => role === 'source');
  const all = source.flatMap(withMembers);
  if (all.length === 0) {
    const why = graph.codebase.leftAlone.find(({ file }) => files.includes(file))?.reason;
    throw new UsageError(`--feature: ${files[0]} has no source code to remove${why ? `: ${why}` : ''}.`);
  }
  const named = name === undefined ? source : all.filter((node) => node.name === name);
  if (named.length === 0) {
    const names = all.map((node) => node.name);
    const hint = all.find(({ ownName }) => ownName === name)?.name ?? closest(name ?? '', names);
    throw new UsageError(`--feature: ${files[0]} does not define ${name}. Did you mean ${hint}?`);
  }
  const seeds = named.filter(({ removable }) => removable);
  if (seeds.length === 0) {
    throw new UsageError(
      `--feature: ${named[0]?.id} shares its line or its branch with other code, and cannot be taken out alone.`,
    );
  }
  return { kind: 'requested', seeds, reason: 'it was asked for with --feature' };
}
