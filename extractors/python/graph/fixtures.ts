import { posix } from 'node:path';
import { ancestors } from '../../shared/edit/folders.js';
import type { Resolution, Resolver } from './resolver.js';
import type { Declaration } from './symbols.js';

export function fixtureDecorator({ statements }: Declaration): string | undefined {
  return statements.flatMap(({ decorators }) => decorators).find((text) => /^[\w.]*fixture\b/.test(text));
}

/** The nearest fixture of that name: in the test's class, its file, or a `conftest.py` above it. */
export function findFixture(
  name: string,
  user: Declaration,
  lineage: readonly Declaration[],
  resolver: Resolver,
): Resolution[] {
  const file = user.module.path;
  const conftests = [...ancestors(file), '.'].map((folder) => posix.join(folder, 'conftest.py'));
  const places = [
    () => resolver.fromClasses(lineage, [name]),
    ...[file, ...conftests].map((each) => () => resolver.fromModule(each, [name])),
  ];
  for (const look of places) {
    const resolved = look();
    const found = resolved.symbols.at(-1);
    // A fixture may ask for the one that it overrides.
    if (found && found !== user && fixtureDecorator(found)) return [resolved];
  }
  return [];
}
