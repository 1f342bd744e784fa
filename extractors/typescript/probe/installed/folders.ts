// Reads `node_modules` folders as any installer lays them out.

import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Manifest {
  name?: string;
  version?: string;
  bin?: string | Record<string, string>;
  scripts?: Record<string, string>;
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function manifestOf(folder: string): Manifest {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) ?? {};
  } catch {
    return {};
  }
}

/** The names in a `node_modules` that can be imported, such as `chai` and `@babel/core`. */
export function namesIn(modules: string): string[] {
  return entriesOf(modules).flatMap(({ name }) => {
    if (name.startsWith('.')) return [];
    return name.startsWith('@')
      ? entriesOf(join(modules, name)).map((inner) => `${name}/${inner.name}`)
      : [name];
  });
}

/** The folder of every package under a `node_modules`, at any depth. It follows no link, so each comes once. */
export function* packagesUnder(modules: string): Generator<string> {
  for (const entry of entriesOf(modules)) {
    const path = join(modules, entry.name);
    if (!entry.isDirectory()) continue;
    if (entry.name === '.pnpm' || entry.name === '.store')
      for (const { name } of entriesOf(path)) yield* packagesUnder(join(path, name, 'node_modules'));
    else if (entry.name.startsWith('@')) yield* packagesUnder(path);
    else if (!entry.name.startsWith('.')) {
      yield* packagesUnder(join(path, 'node_modules'));
      yield path;
    }
  }
}
