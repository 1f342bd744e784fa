import { sum } from '../../base/collections.js';
import type { Tree, TreeFile } from '../../tree/tree.js';

export interface Copy {
  path: string;
  isExact: boolean;
}

interface Page {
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

/** The best copy of some lines of code in any file, whatever its indentation, comments or prompts. */
export function findCopy(body: readonly string[], files: Tree): Copy | undefined {
  const shapes = body.map(shapeOf);
  const landmarks = shapes.toSorted((a, b) => b.length - a.length).slice(0, LANDMARKS);
  let near: Copy | undefined;
  for (const [path, file] of files) {
    const page = pageOf(file);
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

function pageOf(file: TreeFile): Page {
  let page = pages.get(file);
  if (!page) {
    const text = file.bytes.includes(0) ? '' : file.bytes.toString();
    const lines = text
      .split('\n')
      .map((line) => line.replace(/^\s*(>>>|\.\.\.) /, '').trim())
      .filter((line) => line && !line.startsWith('#'));
    const shapes = lines.map(shapeOf);
    page = { lines, shapes, known: new Set(shapes) };
    pages.set(file, page);
  }
  return page;
}

/** Keeps texts, attributes and what is called. */
function shapeOf(line: string): string {
  return line.replace(/(["'])(.*?)\1|(?<![\w.])[a-z_]\w*(?![\w(])|\s+#.*|\s+/g, (match, quote, text) => {
    if (quote) return `"${text}"`;
    return /^\s/.test(match) ? '' : '_';
  });
}
