import fc from 'fast-check';

/** A line of a generated file, and what a cut may do to it. */
export interface Line {
  text: string;
  /** The definition that it is part of. Other lines are trimmings, which may go or change. */
  owner?: string;
}

export interface Style {
  indent: string;
  newline: string;
  finalNewline: boolean;
  encoding: 'utf8' | 'bom' | 'latin1';
}

export interface GeneratedFile {
  lines: Line[];
  style: Style;
}

const MODULES = ['os', 'sys', 'json', 're', 'sep', 'linesep', 'Decimal'];

const piece = fc.record({
  shape: fc.constantFrom('function', 'function', 'decorated', 'async', 'short', 'value', 'table'),
  uses: fc.constantFrom(...MODULES),
  gap: fc.nat(2),
  comment: fc.constantFrom('none', 'none', 'above', 'banner'),
});
const item = fc.record({
  holder: fc.constantFrom('module', 'module', 'class', 'if', 'try'),
  pieces: fc.array(piece, { minLength: 1, maxLength: 3 }),
});
type Piece = typeof piece extends fc.Arbitrary<infer T> ? T : never;
type Item = typeof item extends fc.Arbitrary<infer T> ? T : never;

// A tab stands for one level of indentation, and ¤ for text outside ASCII.
const SHAPES: Record<Piece['shape'], (name: string, uses: string) => string> = {
  function: (name, uses) =>
    `def ${name}(a=1):\n\t"""¤ ${name}"""\n\tb = "¤ ${name}"  # ¤\n\treturn ${uses}, "${name}"`,
  decorated: (name, uses) =>
    `@(lambda ${name}: ${name})\ndef ${name}(\n\t${name}: "${uses}",\n): return ${name}`,
  async: (name, uses) => `async def ${name}():\n\tyield ${uses}, \\\n"${name}"\n\t# ${name} ends`,
  short: (name, uses) => `def ${name}(): return ${uses}`,
  value: (name) => `${name} = "¤"`,
  table: (name) => `${name} = """\n# ${name} is no comment\ndef ${name}_is_no_code():"""`,
};

const IMPORTS = [
  'import os, sys\nimport json\nimport re\nfrom os import sep, linesep\nfrom decimal import Decimal',
  'import os\nimport sys\n\nimport json, re  # ¤\nfrom os import (\n\tsep,\n\t# ¤\n\tlinesep\n)\nfrom decimal import (Decimal)',
  'import os; import sys\nimport re\nfrom os import sep, \\\n\tlinesep\nfrom typing import TYPE_CHECKING\n' +
    'try:\n\timport json\nexcept ImportError:\n\tjson = None\nif TYPE_CHECKING:\n\tfrom decimal import Decimal',
];

const EXPORTS: ((names: string[]) => string)[] = [
  () => '',
  (names) => `__all__ = [${names.join(', ')}]`,
  (names) => `__all__ = (\n${names.map((name) => `\t${name},  # ¤\n`).join('')})`,
  (names) => `__all__ = (${names.join(',\n\t')},)`,
  (names) => `__all__ = []\n${names.map((name) => `__all__ += [${name}]`).join('\n')}`,
];

function linesOf(text: string, owner?: string, depth = 0): Line[] {
  return text.split('\n').map((line) => ({ text: line && '\t'.repeat(depth) + line, owner }));
}

function pieceLines(
  { shape, uses, gap, comment }: Piece,
  name: string,
  owner: string,
  depth: number,
): Line[] {
  const note = { none: [], above: ['# ¤'], banner: ['# --- ¤ ---', ''] }[comment];
  const lead = [...Array<string>(gap).fill(''), ...note].flatMap((text) => linesOf(text, undefined, depth));
  return [...lead, ...linesOf(SHAPES[shape](name, uses), owner, depth)];
}

function itemLines({ holder, pieces }: Item, index: number): Line[] {
  const prefix = holder === 'class' ? `C${index}.` : '';
  const body = pieces.flatMap((each, at) => {
    const name = `n${index}_${at}`;
    return pieceLines(each, name, prefix + name, holder === 'module' ? 0 : 1);
  });
  if (holder === 'class') return [...linesOf(`class C${index}:  # ¤`, `C${index}`), ...body];
  if (holder === 'if') return [...linesOf('if sys.version_info:'), ...body];
  return holder === 'try' ? [...linesOf('try:'), ...body, ...linesOf('except OSError:\n\tpass')] : body;
}

export const generatedFile: fc.Arbitrary<GeneratedFile> = fc
  .record({
    imports: fc.constantFrom(...IMPORTS),
    exports: fc.constantFrom(...EXPORTS),
    items: fc.array(item, { minLength: 1, maxLength: 5 }),
    style: fc.record({
      indent: fc.constantFrom('    ', '  ', '\t'),
      newline: fc.constantFrom('\n', '\r\n'),
      finalNewline: fc.boolean(),
      encoding: fc.constantFrom('utf8', 'bom', 'latin1'),
    }),
  })
  .map(({ imports, exports, items, style }) => {
    const body = items.flatMap(itemLines);
    const names = new Set(body.flatMap(({ owner }) => (owner && !owner.includes('.') ? `"${owner}"` : [])));
    const coding = style.encoding === 'latin1' ? linesOf('# coding: latin-1', 'coding') : [];
    const head = [...linesOf(imports), ...linesOf(exports([...names])), ...linesOf('KEPT = "¤"', 'KEPT')];
    return { lines: [...coding, ...head, ...body], style };
  });

export function encode(text: string, { indent, encoding }: Style): Buffer {
  const styled = text.replaceAll('\t', indent).replaceAll('¤', encoding === 'latin1' ? 'größe' : '😀é');
  return Buffer.from(styled, encoding === 'latin1' ? 'latin1' : 'utf8');
}

export function bytesOf({ lines, style }: GeneratedFile): Buffer {
  const text = lines.map((line) => line.text).join(style.newline) + (style.finalNewline ? style.newline : '');
  return encode(style.encoding === 'bom' ? `\uFEFF${text}` : text, style);
}
