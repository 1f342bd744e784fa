import { parse } from 'yaml';
import type { Tree } from '../../../../tree/tree.js';
import { readText } from '../project/project.js';
import { entriesAt, stringsAt } from '../project/toml.js';
import type { Variables } from './job.js';

/** Every value stays the text that was typed, so that `3.10` is not 3.1. A broken file teaches nothing. */
export function readYaml(tree: Tree, path: string): unknown {
  try {
    const options = { schema: 'failsafe', merge: true, uniqueKeys: false, logLevel: 'error' } as const;
    return parse(readText(tree, path) ?? '', options);
  } catch {
    return undefined;
  }
}

/** From a map, or from a list of `NAME=value`. */
export function variablesAt(root: unknown, ...keys: string[]): Variables {
  const pairs = stringsAt(root, ...keys).map((pair) => /^(\w+)=(.*)$/s.exec(pair)?.slice(1) ?? []);
  return Object.fromEntries(
    [...entriesAt(root, ...keys), ...pairs].filter(([, value]) => typeof value === 'string'),
  );
}
