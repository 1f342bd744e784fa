import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parentFolders, readEntry } from '../../../../tree/disk.js';
import { applyEdits, editsBetween, type Tree, type TreeFile, textFile } from '../../../../tree/tree.js';
import { findSteering } from '../../grading/steering.js';
import type { GradingSpec } from '../protocol/grading-spec.js';

export interface Screened {
  /** The workspace with the hidden tests. */
  before: Tree;
  /** The same with what stands of the solution. */
  files: Tree;
  added: string[];
  ignored: string[];
}

/** Without git's files and the packages. */
export function readFolder(folder: string, prefix = ''): Map<string, TreeFile> {
  const entries = readdirSync(folder).flatMap((name): [string, TreeFile][] => {
    const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
    if (name === '.git' || name === 'node_modules') return [];
    if (stats.isDirectory()) return [...readFolder(path, `${prefix}${name}/`)];
    return stats.isFile() || stats.isSymbolicLink() ? [[prefix + name, readEntry(path, stats)]] : [];
  });
  return new Map(entries);
}

export function readArchives(paths: readonly string[], scratch: string): Tree {
  mkdirSync(scratch);
  for (const path of paths) execFileSync('tar', ['-xzf', path, '-C', scratch]);
  const files = readFolder(scratch);
  rmSync(scratch, { recursive: true });
  return files;
}

/** Takes out of a solution what would change the tests, or how they run. */
export async function screenSolution(spec: GradingSpec, original: Tree, solution: Tree): Promise<Screened> {
  const hidden = Object.entries(spec.hidden).map(([path, { mode, text, base64 }]): [string, TreeFile] => [
    path,
    { mode, bytes: text === undefined ? Buffer.from(base64 ?? '', 'base64') : Buffer.from(text) },
  ]);
  const before = applyEdits(original, new Map(hidden));
  // The rules only ask which files the reference solution writes.
  const solved = applyEdits(before, new Map(spec.reference.map((path) => [path, textFile('\0')])));
  const edits = editsBetween(original, solution);
  const steering = await findSteering(
    { task: { protected: spec.protected }, before, solved, edits },
    { suite: spec.job.suite, build: spec.job.build, runsScripts: spec.runs_scripts },
  );

  const refused = new Set([...spec.protected, ...Object.keys(spec.hidden), ...steering]);
  // A file that is put back leaves no room for what the solution made of its path.
  const kept = new Set([...refused].filter((path) => before.has(path)));
  const folders = new Set([...kept].flatMap(parentFolders));
  const isIgnored = (path: string): boolean =>
    refused.has(path) || folders.has(path) || parentFolders(path).some((folder) => kept.has(folder));
  const accepted = new Map([...edits].filter(([path]) => !isIgnored(path)));
  return {
    before,
    files: applyEdits(before, accepted),
    added: [...accepted.keys()].filter((path) => !solved.has(path)),
    ignored: [...edits.keys()].filter(isIgnored).sort(),
  };
}
