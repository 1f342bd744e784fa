import { sum } from '../../base/collections.js';
import type { Conventions } from '../../extractors/seam/conventions.js';
import type { Tree, TreeFile } from '../../tree/tree.js';
import { readingsOf } from './readings.js';

export interface Copy {
  path: string;
  isExact: boolean;
}

/** A file, prepared for searching: its readings, one after another. */
interface Page {
  conventions: Conventions;
  lines: string[];
  /** Each line without the names that a copy is free to change. */
  shapes: string[];
  known: ReadonlySet<string>;
}

/** The share of a body that a near copy has. */
const MIN_LIKENESS = 0.85;
/** Short bodies have the same shape by chance. */
const MIN_SHAPE_LENGTH = 120;
const LANDMARKS = 3;

// Workspaces share nearly all their files.
const pages = new WeakMap<TreeFile, Page>();

/** The best copy of some lines of code in any file, whatever its encoding, markup, indentation or comments. */
export function findCopy(body: readonly string[], files: Tree, conventions: Conventions): Copy | undefined {
  const shapes = body.map(shaperFor(conventions));
  const landmarks = shapes.toSorted((a, b) => b.length - a.length).slice(0, LANDMARKS);
  let near: Copy | undefined;
  for (const [path, file] of files) {
    const page = pageOf(file, conventions);
    const present = landmarks.filter((shape) => page.known.has(shape));
    if (present.length === 0) continue;
    if (page.lines.some((_, start) => body.every((line, offset) => page.lines[start + offset] === line))) {
      return { path, isExact: true };
    }
    if (!near && resembles(shapes, page, present)) near = { path, isExact: false };
  }
  return near;
}

function resembles(shapes: readonly string[], page: Page, landmarks: readonly string[]): boolean {
  const weight = (some: readonly string[]): number => sum(some.map(({ length }) => length));
  if (weight(shapes) < MIN_SHAPE_LENGTH) return false;
  return page.shapes.some((shape, index) => {
    if (!landmarks.includes(shape)) return false;
    const around = new Set(page.shapes.slice(Math.max(0, index - shapes.length), index + shapes.length));
    return weight(shapes.filter((each) => around.has(each))) >= MIN_LIKENESS * weight(shapes);
  });
}

/** A text's lines, trimmed, without blanks, comment lines or prompts. */
export function significantLines(text: string, { prompt, lineComment, blockComment }: Conventions): string[] {
  return (blockComment ? text.replace(blockComment, '') : text)
    .split('\n')
    .map((line) => (prompt ? line.replace(prompt, '') : line).trim())
    .filter((line) => line && !line.startsWith(lineComment));
}

function pageOf(file: TreeFile, conventions: Conventions): Page {
  let page = pages.get(file);
  if (page?.conventions !== conventions) {
    const lines = readingsOf(file.bytes, conventions.lineComment).flatMap((text) =>
      significantLines(text, conventions),
    );
    const shapes = lines.map(shaperFor(conventions));
    page = { conventions, lines, shapes, known: new Set(shapes) };
    pages.set(file, page);
  }
  return page;
}

/** A line's shape keeps its texts, attributes and what is called. It has no spaces, comment or other names. */
function shaperFor({ lineComment }: Conventions): (line: string) => string {
  const parts = new RegExp(
    String.raw`(["'])(.*?)\1|(?<![\w.])[a-z_]\w*(?![\w(])|\s+${lineComment}.*|\s+`,
    'g',
  );
  return (line) =>
    line.replace(parts, (match, quote, text) => {
      if (quote) return `"${text}"`;
      return /^\s/.test(match) ? '' : '_';
    });
}
