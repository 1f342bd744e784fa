import { unique } from '../../../../base/collections.js';
import { pythonsIn } from '../ci/job.js';
import { joinPath, type PythonProject, readText } from './project.js';

const PINS: Readonly<Record<string, RegExp>> = {
  '.python-version': /^\S+/m,
  'runtime.txt': /^python-\S+/m,
  '.tool-versions': /^python\s.*/m,
  Pipfile: /^python_(full_)?version\s*=.*/m,
  Dockerfile: /^FROM\s.*\bpython:\S+/im,
};

/** The Pythons that a project's developers and images run. */
export function pinnedPythons({ tree, folder }: PythonProject): string[] {
  const lines = unique([folder, '.']).flatMap((parent) =>
    Object.entries(PINS).flatMap(
      ([name, line]) => line.exec(readText(tree, joinPath(parent, name)) ?? '')?.[0] ?? [],
    ),
  );
  return pythonsIn(lines);
}
