import { closeSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import { ASSIGNMENT_DESCRIPTOR, type Assignment } from '../protocol/job.js';

/** It can be read only once. */
export function receiveAssignment(): Assignment {
  const assignment = JSON.parse(readFileSync(ASSIGNMENT_DESCRIPTOR, 'utf8')) as Assignment;
  closeSync(ASSIGNMENT_DESCRIPTOR);
  return assignment;
}

/** The files to load, in the order of their paths. */
export function chooseFiles<T>(assignment: Assignment, all: readonly T[], pathOf: (each: T) => string): T[] {
  const leftOut = new Set(assignment.leaveOut);
  // A file that several projects of a runner share would give each id twice.
  const byPath = new Map(
    all.map((each): [string, T] => [relative(assignment.workspace, pathOf(each)), each]).reverse(),
  );
  return [...byPath]
    .filter(([path]) => !leftOut.has(path))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, each]) => each);
}

/** The real folder of a package, as code in `from` would find it. */
export function findPackage(name: string, from: string = process.cwd()): string {
  for (const folder of createRequire(join(from, 'index.js')).resolve.paths(name) ?? []) {
    try {
      return dirname(realpathSync(join(folder, name, 'package.json')));
    } catch {
      // It may be further up.
    }
  }
  throw new Error(`Cannot find package '${name}'`);
}

/** Ends the process over a fault that no test is to blame for. */
export function crash(error: unknown): never {
  console.error(error);
  process.exit(1);
}
