import { describe, expect, test } from 'vitest';
import { type Import, importsIn, readImports } from './imports.js';
import { findCircular, findPastRegistry, findTestsOfBench, findUnplaced, findUpward } from './rules.js';

const show = ({ file, line, target }: Import): string => `${file}:${line} imports ${target}`;

/** `breaches` are pairs of a file and what it imports. They show that the rule can fail. */
const RULES: { rule: string; find(imports: readonly Import[]): Import[]; breaches: [string, string][] }[] = [
  {
    rule: 'every folder has its place in LAYERS, in test/structure/rules.ts',
    find: findUnplaced,
    breaches: [
      ['plugins/load.ts', 'base/errors.js'],
      ['cli/main.ts', 'plugins/load.js'],
    ],
  },
  {
    rule: 'imports run downwards',
    find: findUpward,
    breaches: [
      ['export/export.ts', 'pipeline/trace.js'],
      ['extractors/shared/edit.ts', 'extractors/python/index.js'],
      ['cli/main.ts', 'bench/main.js'],
    ],
  },
  {
    rule: 'no folders import each other in a circle',
    find: findCircular,
    breaches: [
      ['pipeline/a/one.ts', 'pipeline/b/one.js'],
      ['pipeline/b/two.ts', 'pipeline/c/one.js'],
      ['pipeline/c/two.ts', 'pipeline/a/two.js'],
    ],
  },
  {
    rule: "only the registry imports a language's folder",
    find: findPastRegistry,
    breaches: [
      ['pipeline/trace.ts', 'extractors/python/index.js'],
      ['extractors/go/index.ts', 'extractors/python/index.js'],
    ],
  },
  {
    rule: 'tests do not import from bench/',
    find: findTestsOfBench,
    breaches: [['test/cli/usage.test.ts', 'bench/main.js']],
  },
];

const imports = readImports();

for (const { rule, find, breaches } of RULES) {
  describe(rule, () => {
    test('in this project', () => {
      const offenders = find(imports).map(show);
      expect(offenders, `\n${offenders.join('\n')}\n`).toHaveLength(0);
    });

    test('a breach is found', () => {
      const madeUp = breaches.map(([file, target]) => ({ file, line: 1, target }));
      expect(find(madeUp)).toEqual(madeUp);
    });
  });
}

test("the project's imports are read", () => {
  expect(imports).toContainEqual(
    expect.objectContaining({ file: 'extractors/registry.ts', target: 'extractors/python/index.js' }),
  );
});

test('every form of import is read, with its line', () => {
  // Written with double quotes, so that these lines do not count as imports of this file.
  const text = `import type { A } from "./types.js";
import {
  b,
} from "../tree/tree.js";
export * from "./all.js";
import "./effect.js";
const lazy = await import("./lazy.js");
import { z } from "zod";
export const path = "./text.js";`.replaceAll('"', "'");
  expect(importsIn('cli/main.ts', text).map(show)).toEqual([
    'cli/main.ts:1 imports cli/types.js',
    'cli/main.ts:4 imports tree/tree.js',
    'cli/main.ts:5 imports cli/all.js',
    'cli/main.ts:6 imports cli/effect.js',
    'cli/main.ts:7 imports cli/lazy.js',
  ]);
});
