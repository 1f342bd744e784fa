import { unique } from '../../../../base/collections.js';
import { joinPath, readText } from '../../../shared/config/files.js';
import type { PythonProject } from './project.js';

const PINS: Readonly<Record<string, RegExp>> = {
  '.python-version': /^\S+/m,
  'runtime.txt': /^python-\S+/m,
  '.tool-versions': /^python\s.*/m,
  Pipfile: /^python_(full_)?version\s*=.*/m,
  Dockerfile: /^FROM\s.*\bpython:\S+/im,
};

/** The minor versions of CPython that a project's CI, developers and images run. */
export function pythonsUsed({ tree, folder }: PythonProject, inCi: readonly string[]): string[] {
  const lines = unique([folder, '.']).flatMap((parent) =>
    Object.entries(PINS).flatMap(
      ([name, line]) => line.exec(readText(tree, joinPath(parent, name)) ?? '')?.[0] ?? [],
    ),
  );
  return [...inCi, ...lines].flatMap((text) => /(?<![\d.]|pypy-?)3\.\d+/.exec(text) ?? []);
}
