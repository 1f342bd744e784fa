import { posix } from 'node:path';
import type { Codebase, CodeToken, Definition, Edge } from '../../../extractors/seam/codebase.js';
import { type Edits, type Tree, textFile } from '../../../tree/tree.js';
import { type Block, calledBy, conventions, isCode, linesOf, parse, roleOf } from './syntax.js';

/** Only what the seam requires: it has no `extractStandalone`. */
export function toyCodebase(tree: Tree): Codebase {
  const blocks = parse(tree);
  const byId = new Map(blocks.map((block) => [block.id, block]));
  const byName = new Map(blocks.map((block) => [block.name, block]));
  const blockOf = (id: string): Block => byId.get(id) as Block;

  /** Gives some blocks other lines. A file with no code left is deleted. */
  function replace(ids: ReadonlySet<string>, linesFor: (block: Block) => string[]): Edits {
    const edited = new Map<string, string[]>();
    for (const block of blocks.filter(({ id }) => ids.has(id)).reverse()) {
      const [first, last] = block.lines;
      const lines = edited.get(block.file) ?? linesOf(tree, block.file);
      edited.set(block.file, lines.toSpliced(first - 1, last - first + 1, ...linesFor(block)));
    }
    return new Map(
      [...edited].map(([file, lines]) => [file, lines.some(isCode) ? textFile(lines.join('\n')) : null]),
    );
  }

  function rename(ids: ReadonlySet<string>): Edits {
    const uses = new RegExp(`\\b(fn|call) (${[...ids].map((id) => blockOf(id).name).join('|')})\\b`, 'g');
    const source = [...tree].filter(([file]) => roleOf(file) === 'source');
    return new Map(
      source.map(([file, { bytes }]) => [file, textFile(`${bytes}`.replace(uses, '$1 $2Renamed'))]),
    );
  }

  return {
    conventions,
    definitions: new Map(blocks.map((block) => [block.id, definitionOf(block)])),
    edges: blocks.flatMap((block) =>
      calledBy(block).flatMap((name): Edge[] => {
        const to = byName.get(name)?.id;
        const atLoad = block.keyword === 'onload';
        return to ? [{ from: block.id, to, kind: atLoad ? 'loads' : 'calls', neededAtImport: atLoad }] : [];
      }),
    ),
    leftAlone: [],
    roleOf,
    locate: ({ name }) => byName.get(name)?.id,
    locateTest: (test) => ({ kind: 'function', definition: test, holder: undefined }),
    cut: ({ remove, stub }) =>
      replace(remove, ({ id, header }) => (stub.has(id) ? [header, '  throw', '}'] : [])),
    stub: (ids, behaviour) =>
      replace(ids, ({ header }) => [header, behaviour === 'raise' ? '  throw' : '', '}']),
    rename,
    outline: (id) => ({
      signatures: [blockOf(id).header],
      documentation: [],
      importPaths: [blockOf(id).name],
      isListed: blockOf(id).visibility === 'exported',
      options: [],
    }),
    registrations: () => [],
    body: (id) => blockOf(id).body.map(({ code }) => code),
    internals(id) {
      const { file, body, lines: range } = blockOf(id);
      const assignments = body.flatMap(({ code }) => [...code.matchAll(/^let (\w+) = (.*)/g)]);
      return {
        ...{ parameters: [], attributes: [], privateAttributes: [] },
        locals: assignments.map(([, name = '']) => name),
        expressions: assignments.map(([, , code = '']) => ({ kind: 'computation', code })),
        tokens: tokenize(
          linesOf(tree, file)
            .slice(...range)
            .join('\n'),
        ),
      };
    },
    tokenize,
    declare: (ids) => ['```toy', ...ids.map((id) => `${blockOf(id).header} ... }`), '```'].join('\n'),
    outlineFile: (file) => ({ name: posix.parse(file).name, documentation: [] }),
    codeLines: (file) =>
      new Set(linesOf(tree, file).flatMap((line, index) => (isCode(line) ? index + 1 : []))),
  };
}

function tokenize(code: string): CodeToken[] {
  return [...code.matchAll(/"(.*?)"|(\w+)|\/\/(.*)|\S/g)].map(
    ({ 0: whole, 1: text, 2: word, 3: comment, index }) => ({
      kind: text !== undefined ? 'text' : comment ? 'comment' : word ? 'variable' : 'symbol',
      text: text ?? comment ?? whole,
      start: index,
      end: index + whole.length,
    }),
  );
}

function definitionOf({ id, file, name, keyword, lines, visibility }: Block): Definition {
  return {
    id,
    file,
    name,
    kind: keyword === 'onload' ? 'statement' : 'function',
    parent: undefined,
    role: roleOf(file) === 'test' ? 'test' : 'source',
    lines: [lines],
    visibility,
    implicit: false,
    constructs: false,
    decorated: false,
    removable: true,
  };
}
