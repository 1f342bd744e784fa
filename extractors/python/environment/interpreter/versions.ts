import { satisfies, validRange } from '@renovatebot/pep440';
import { FeatcarveError } from '../../../../errors.js';
import { poetryRanges } from '../dependencies/poetry.js';
import type { Project } from '../project/project.js';
import { stringAt, stringsAt } from '../project/toml.js';

/** Best first: tracing is cheapest from 3.12 on, and 3.12 has the most wheels. */
export const SUPPORTED: readonly string[] = ['3.12', '3.13', '3.11', '3.10', '3.9'];

/** Versions are minor ones such as `3.12`, or whole ones. */
export interface PythonWish {
  /** A version or a path that the user gave. Nothing else will do. */
  explicit: string | undefined;
  /** Best first. */
  preferred: readonly string[];
  /** Taken, with a warning, when none of those is there. */
  tolerated: readonly string[];
  /** Who prefers them, to start a sentence with. */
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

export function wishOfProject(project: Project, explicit: string | undefined): PythonWish {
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
      `The project needs Python ${ranges.join(' or ')}, and featcarve supports 3.9 to 3.13. Choose another ref.`,
    );
  }
  const newest = newestClassifier(project);
  const above = allowed.filter((minor) => rank(minor) > newest).sort((a, b) => rank(a) - rank(b));
  const named = allowed.filter((minor) => rank(minor) <= newest);
  // An old project runs best on the oldest Python that we have.
  const preferred = named.length > 0 ? named : above.slice(0, 1);
  return { explicit, preferred, tolerated: above.filter((minor) => !preferred.includes(minor)), reason };
}

export function wishOfRecord(version: string, explicit: string | undefined): PythonWish {
  const minor = minorOf(version);
  const distance = (other: string): number => Math.abs(rank(other) - rank(minor));
  const tolerated = SUPPORTED.filter((other) => other !== minor).sort((a, b) => distance(a) - distance(b));
  return { explicit, preferred: [version, minor], tolerated, reason: 'The environment was locked for' };
}

function rank(minor: string): number {
  return Number(minor.split('.')[1]);
}

function requiredRanges({ pyproject, setupCfg, setupPy = '' }: Project): string[] {
  const standard =
    stringAt(pyproject, 'project', 'requires-python') ??
    setupCfg.get('options')?.get('python_requires') ??
    /\bpython_requires\s*=\s*["']([^"']+)["']/.exec(setupPy)?.[1];
  if (standard) return [standard.replace(/\s+/g, '')];
  return poetryRanges(stringAt(pyproject, 'tool', 'poetry', 'dependencies', 'python') ?? '').map(String);
}

function newestClassifier({ pyproject, setupCfg, setupPy }: Project): number {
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
