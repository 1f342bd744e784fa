import { type Project, readText } from '../project/project.js';
import type { Entry, Group } from './requirement.js';

const FILE_NAME =
  /^(\.github\/workflows\/[^/]+\.ya?ml|\.(travis|gitlab-ci)\.yml|\.circleci\/config\.yml|noxfile\.py|Makefile)$/;
const INSTALL = /^[^#\n]*?(?:\bpip3?[ \t]+install\b|\bsession\.install\()([^#&|\n]*)/gm;

/**
 * The packages that a project's CI installs by name, which is all that many small projects say about
 * their tests. Versions are left out: they belong to one job of a matrix.
 */
export function automationGroup({ tree }: Project): Group {
  const entries = [...tree.keys()]
    .filter((path) => FILE_NAME.test(path))
    .sort()
    .flatMap((path) => [...(readText(tree, path) ?? '').replace(/\\\n/g, ' ').matchAll(INSTALL)])
    .flatMap(([, words = '']) => [...words.matchAll(/(?<=[\s"']|^)[A-Za-z][\w.-]*(?=[\s"'[<>=~!]|$)/g)])
    .map(([text]): Entry => ({ kind: 'package', text }));
  return { source: 'automation', name: 'automation', entries };
}
