import type { Tree } from '../../../tree/tree.js';

const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/;
const NAMED_AS_TEST = /(^|\/)(tests?|specs?|__tests__)\/|(^|[/._-])(test|spec)s?\.\w+$|(^|\/)test-[^/]*$/;
const NOT_ITS_OWN = /(^|\/)(node_modules|_*fixtures?_*|vendor)\//;

export function isCodePath(path: string): boolean {
  return CODE.test(path) && !/(^|\/)node_modules\//.test(path);
}

/** The files that look like tests, before any runner has been asked. */
export function likelyTestFiles(tree: Tree): string[] {
  return [...tree.keys()].filter(
    (path) => CODE.test(path) && NAMED_AS_TEST.test(path) && !NOT_ITS_OWN.test(path),
  );
}
