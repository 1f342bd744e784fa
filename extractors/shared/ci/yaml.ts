import { parse, parseDocument } from 'yaml';
import type { Tree } from '../../../tree/tree.js';
import { readText } from '../config/files.js';
import { entriesAt, stringsAt } from '../config/values.js';
import type { Variables } from './job.js';

const OPTIONS = { schema: 'failsafe', merge: true, uniqueKeys: false, logLevel: 'error' } as const;
export const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;
const OTHER_CI_FILE = /^(\.gitlab-ci|\.circleci\/config|\.travis)\.ya?ml$/;

/** Every value stays the text that was typed, so that `3.10` is not 3.1. A broken file gives nothing. */
export function readYaml(tree: Tree, path: string): unknown {
  try {
    return parse(readText(tree, path) ?? '', OPTIONS);
  } catch {
    return undefined;
  }
}

export function warningsOfBrokenCi(tree: Tree): string[] {
  return [...tree.keys()]
    .filter((path) => WORKFLOW.test(path) || OTHER_CI_FILE.test(path))
    .flatMap((path) => {
      const line = parseDocument(readText(tree, path) ?? '', OPTIONS).errors[0]?.linePos?.[0].line;
      return line ? `${path} is not valid YAML at line ${line}, so nothing is learnt from it.` : [];
    });
}

/** Reads variables from a map, or from a list of `NAME=value`. */
export function variablesAt(root: unknown, ...keys: string[]): Variables {
  const pairs = stringsAt(root, ...keys).map((pair) => /^(\w+)=(.*)$/s.exec(pair)?.slice(1) ?? []);
  return Object.fromEntries(
    [...entriesAt(root, ...keys), ...pairs].filter(([, value]) => typeof value === 'string'),
  );
}
