// Toy is a made-up language, for testing the pipeline in memory. Its conventions are unlike Python's on purpose.
//
//   export fn discount {           `export` or `pub` makes it visible; otherwise it is private
//     call roundDown               a call that both the parser and the trace see
//     find audit                   only the trace sees it, and it does nothing if there is no such function
//     spawn audit                  neither sees it
//     say "ten percent off"        output
//     throw
//     if never call audit          any other line does nothing, though the parser sees the call
//   }
//   test discountIsAnnounced {     in a file named *.test.toy
//     call discount
//     expect "ten percent off"     fails unless that was said
//   }
//   onload setUp {                 runs when its file is loaded
//   }
//
// All names are global.

import type { Conventions } from '../../../extractors/seam/conventions.js';
import type { Tree } from '../../../tree/tree.js';

export const conventions: Conventions = {
  codeFence: 'toy',
  indexModule: 'index',
  fillerWords: [],
  lineComment: '//',
  placeholder: /\$\{\w+\}/,
  maxStubs: 1,
  testCommand: ['toy', 'test'],
  vocabulary: {
    stopWords: ['fn', 'call'],
    literals: [],
    exceptionSuffixes: [],
    impliedMember: /^new$/,
    specialName: /^onload$/,
    cues: { signature: [], format: [] },
    ideas: {},
  },
};

export interface Block {
  /** `file::name`, which is both a definition's id and a test's. */
  id: string;
  file: string;
  keyword: 'fn' | 'test' | 'onload';
  name: string;
  visibility: 'exported' | 'public' | 'private';
  header: string;
  lines: [first: number, last: number];
  /** Trimmed, without blanks or comment lines. */
  body: { line: number; code: string }[];
}

export function roleOf(file: string): 'source' | 'test' | 'other' {
  if (file.endsWith('.test.toy')) return 'test';
  return file.endsWith('.toy') ? 'source' : 'other';
}

export function linesOf(tree: Tree, file: string): string[] {
  return tree.get(file)?.bytes.toString().split('\n') ?? [];
}

export function isCode(line: string): boolean {
  return !/^\s*(\/\/|$)/.test(line);
}

export function parse(tree: Tree): Block[] {
  const files = [...tree.keys()].filter((file) => roleOf(file) !== 'other');
  return files.flatMap((file) => {
    const lines = linesOf(tree, file).map((text, index) => ({ line: index + 1, code: text.trim() }));
    return lines.flatMap(({ line: first, code: header }): Block[] => {
      const [, modifier, keyword, name] = /^(export |pub )?(fn|test|onload) (\w+) \{$/.exec(header) ?? [];
      if (!name) return [];
      const last = lines.findIndex(({ line, code }) => line > first && code === '}') + 1;
      return [
        {
          id: `${file}::${name}`,
          file,
          keyword: keyword as Block['keyword'],
          name,
          visibility: modifier === 'export ' ? 'exported' : modifier ? 'public' : 'private',
          header,
          lines: [first, last],
          body: lines.slice(first, last - 1).filter(({ code }) => isCode(code)),
        },
      ];
    });
  });
}

/** The names that the parser sees a block call. */
export function calledBy({ body }: Block): string[] {
  return body.flatMap(({ code }) => /\bcall (\w+)/.exec(code)?.[1] ?? []);
}
