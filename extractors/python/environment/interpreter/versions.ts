import { satisfies, validRange } from '@renovatebot/pep440';
import { unique } from '../../../../base/collections.js';
import { FeatcarveError } from '../../../../base/errors.js';
import { joinPath, readText } from '../../../shared/config/files.js';
import { stringAt, stringsAt } from '../../../shared/config/values.js';
import { poetryRanges } from '../dependencies/poetry.js';
import type { PythonProject } from '../project/project.js';

/** Python 3.N comes out in October of the year N plus this. */
const RELEASE_YEAR = 2011;
/** Tracing is cheapest from 3.12 on, and 3.12 has the most wheels. */
const BEST = ['3.12', '3.13', '3.11', '3.14', '3.10', '3.9'];

/** Best first, up to next year's. */
export const SUPPORTED: readonly string[] = unique([
  ...BEST,
  ...Array.from({ length: new Date().getFullYear() + 1 - RELEASE_YEAR - 8 }, (_, index) => `3.${9 + index}`),
]);

const PINS: Readonly<Record<string, RegExp>> = {
  '.python-version': /^\S+/m,
  'runtime.txt': /^python-\S+/m,
  '.tool-versions': /^python\s.*/m,
  Pipfile: /^python_(full_)?version\s*=.*/m,
  Dockerfile: /^FROM\s.*\bpython:\S+/im,
};

/** Which Python to use. A version is a minor one such as `3.12`, or a whole one. */
export interface PythonPreference {
  /** A version or a path that the user gave. Nothing else will do. */
  explicit: string | undefined;
  /** Best first. */
  preferred: readonly string[];
  /** Taken, with a warning, when none of those is there. */
  tolerated: readonly string[];
  /** The start of that warning. */
  reason: string;
}

export function minorOf(version: string): string {
  return version.split('.').slice(0, 2).join('.');
}

export function isVersion(text: string): boolean {
  return /^\d+(\.\d+){0,2}$/.test(text);
}

export function matchesVersion(version: string, wanted: string): boolean {
  return `${version}.`.startsWith(`${wanted}.`);
}

/** The day by which most packages had wheels for a Python. */
export function wheelsDay(minor: string): string {
  return `${RELEASE_YEAR + rank(minor) + 1}-06-01`;
}

/** The minor versions of CPython that a project's CI, developers and images run. */
export function pythonsUsed({ tree, folder }: PythonProject, inCi: readonly string[]): string[] {
  const lines = unique([folder, '.']).flatMap((parent) =>
    Object.entries(PINS).flatMap(
      ([name, line]) => line.exec(readText(tree, joinPath(parent, name)) ?? '')?.[0] ?? [],
    ),
  );
  return [...inCi, ...lines].flatMap((text) => /(?<![\d.]|pypy-?)3\.\d+/.exec(text) ?? []);
}

/** `used` comes from `pythonsUsed`, and `day` is the commit's. */
export function preferenceOfProject(
  project: PythonProject,
  explicit: string | undefined,
  { used = [], day }: { used?: readonly string[]; day?: string } = {},
): PythonPreference {
  const reason = 'The project is made for';
  if (explicit) return { explicit, preferred: SUPPORTED, tolerated: [], reason };

  const ranges = requiredRanges(project);
  const allows = (minor: string): boolean =>
    Array.from({ length: 30 }, (_, patch) => `${minor}.${patch}`).some((version) =>
      ranges.some((range) => range === '' || !validRange(range) || satisfies(version, range)),
    );
  const allowed = SUPPORTED.filter(allows);
  if (allowed.length === 0) {
    throw new FeatcarveError(
      `The project needs Python ${ranges.join(' or ')}, and featcarve supports 3.9 and later. Choose another ref.`,
    );
  }
  const newest = Math.min(newestClassifier(project), newestOn(day));
  const isKnown = (minor: string): boolean => rank(minor) <= newest || used.includes(minor);
  const above = allowed.filter((minor) => !isKnown(minor)).sort((a, b) => rank(a) - rank(b));
  const known = unique([...allowed.filter((minor) => used.includes(minor)), ...allowed.filter(isKnown)]);
  // An old project runs best on the oldest Python that we have.
  const preferred = known.length > 0 ? known : above.slice(0, 1);
  return { explicit, preferred, tolerated: above.filter((minor) => !preferred.includes(minor)), reason };
}

export function preferenceOfLock(version: string, explicit: string | undefined): PythonPreference {
  const minor = minorOf(version);
  const distance = (other: string): number => Math.abs(rank(other) - rank(minor));
  const tolerated = SUPPORTED.filter((other) => other !== minor).sort((a, b) => distance(a) - distance(b));
  return { explicit, preferred: [version, minor], tolerated, reason: 'The environment was locked for' };
}

function rank(minor: string): number {
  return Number(minor.split('.')[1]);
}

/** The newest Python that had been out for some months. */
function newestOn(day: string | undefined): number {
  return day ? Number(day.slice(0, 4)) - RELEASE_YEAR - 1 : Number.POSITIVE_INFINITY;
}

function requiredRanges({ pyproject, setupCfg, setupPy = '' }: PythonProject): string[] {
  const standard =
    stringAt(pyproject, 'project', 'requires-python') ??
    setupCfg.get('options')?.get('python_requires') ??
    /\bpython_requires\s*=\s*["']([^"']+)["']/.exec(setupPy)?.[1];
  if (standard) return [standard.replace(/\s+/g, '')];
  return poetryRanges(stringAt(pyproject, 'tool', 'poetry', 'dependencies', 'python') ?? '').map(String);
}

function newestClassifier({ pyproject, setupCfg, setupPy }: PythonProject): number {
  const text = [
    ...stringsAt(pyproject, 'project', 'classifiers'),
    ...stringsAt(pyproject, 'tool', 'poetry', 'classifiers'),
    setupCfg.get('metadata')?.get('classifiers') ?? setupCfg.get('metadata')?.get('classifier'),
    setupPy,
  ].join('\n');
  const minors = [...text.matchAll(/Programming Language :: Python :: 3\.(\d+)/g)].map(([, minor]) =>
    Number(minor),
  );
  return minors.length > 0 ? Math.max(...minors) : Number.POSITIVE_INFINITY;
}
