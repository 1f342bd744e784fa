// Each rule gives the imports that break it.

import { posix } from 'node:path';
import type { Import } from './imports.js';

/** From the top down. A file imports only from its own row and those below. */
const LAYERS: readonly (readonly string[])[] = [
  ['test/', 'bench/', 'vitest.config.'],
  ['cli/', 'index.', 'library.'],
  ['batch/'],
  ['pipeline/'],
  ['report/', 'export/', 'evaluation/'],
  ['execution/'],
  ['extractors/registry.'],
  ['extractors/python/', 'extractors/typescript/'],
  ['extractors/shared/'],
  ['extractors/seam/'],
  ['runtime/', 'dataset/'],
  ['tree/'],
  ['base/'],
];

function layerOf(path: string): number {
  return LAYERS.findIndex((prefixes) => prefixes.some((prefix) => path.startsWith(prefix)));
}

export function findUnplaced(imports: readonly Import[]): Import[] {
  return imports.filter(({ file, target }) => layerOf(file) < 0 || layerOf(target) < 0);
}

export function findUpward(imports: readonly Import[]): Import[] {
  return imports.filter(({ file, target }) => layerOf(target) < layerOf(file));
}

/** Any folder of `extractors/` but these two is a language's. */
function languageOf(path: string): string | undefined {
  return /^extractors\/(?!seam\/|shared\/)([^/]+)\//.exec(path)?.[1];
}

export function findPastRegistry(imports: readonly Import[]): Import[] {
  return imports
    .filter(({ file }) => file !== 'extractors/registry.ts' && !file.startsWith('test/'))
    .filter(({ file, target }) => languageOf(target) && languageOf(target) !== languageOf(file));
}

export function findTestsOfBench(imports: readonly Import[]): Import[] {
  return imports.filter(({ file, target }) => file.startsWith('test/') && target.startsWith('bench/'));
}

/** A subfolder counts as a folder of its own. */
export function findCircular(imports: readonly Import[]): Import[] {
  const steps = imports
    .filter(({ file }) => !file.startsWith('test/'))
    .map((each) => ({ each, from: posix.dirname(each.file), to: posix.dirname(each.target) }))
    .filter(({ from, to }) => from !== to);
  const next = new Map<string, Set<string>>();
  for (const { from, to } of steps) next.set(from, (next.get(from) ?? new Set<string>()).add(to));

  function leadsTo(start: string, end: string): boolean {
    const reached = new Set([start]);
    for (const folder of reached) for (const other of next.get(folder) ?? []) reached.add(other);
    return reached.has(end);
  }
  return steps.filter(({ from, to }) => leadsTo(to, from)).map(({ each }) => each);
}
