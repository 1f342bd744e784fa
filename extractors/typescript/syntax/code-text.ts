import type { Comment, Node } from 'oxc-parser';
import { SourceText } from '../../shared/edit/source-text.js';
import { isClass, type Range, withoutExport } from './tree.js';

/** Licences, switches for tools, and types that are written as comments. */
const PERMANENT =
  /^\s*(#!|\/\*!|\/\/\/\s*<)|\bcopyright\b|@(license|preserve|typedef|callback|flow|jsx\w*|ts-(no)?check|(vitest|jest)-environment)\b|SPDX-|\beslint-(enable|env|disable(?!-))|\/\*\s*(eslint|globals?) |#(end)?region\b|ignore (file|start|stop|end)\b/i;
const ABOUT_FILE = /@(module|file|fileoverview|overview|packageDocumentation)\b/;

export function isPermanent(comment: string): boolean {
  return PERMANENT.test(comment);
}

/** A file's text, and where its comments are. */
export class CodeText extends SourceText {
  comments: readonly Comment[] = [];

  /** The last comment that starts before a position. */
  commentBefore(position: number): Comment | undefined {
    let [low, high] = [0, this.comments.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.comments[middle]?.start ?? position) < position) low = middle + 1;
      else high = middle;
    }
    return this.comments[low - 1];
  }

  commentAt(position: number): Comment | undefined {
    const comment = this.commentBefore(position + 1);
    return comment && position < comment.end ? comment : undefined;
  }

  /** A blank line does not divide a block comment. */
  override isBlank(row: number): boolean {
    return super.isBlank(row) && !this.commentAt(this.startOfRow(row));
  }

  /** The first position from this one on that is neither a space nor in a comment. */
  nextCode(from: number): number {
    let position = from;
    while (position < this.text.length) {
      if (/\s/.test(this.text.charAt(position))) position++;
      else if (this.commentAt(position)) position = this.commentAt(position)?.end ?? position;
      else break;
    }
    return position;
  }

  /** Where the last code before a position ends. */
  previousCode(from: number): number {
    let position = from;
    while (position > 0) {
      const comment = this.commentAt(position - 1);
      if (comment) position = comment.start;
      else if (/\s/.test(this.text.charAt(position - 1))) position--;
      else break;
    }
    return position;
  }

  hasCode(row: number): boolean {
    return this.nextCode(this.startOfRow(row)) < this.endOfRow(row);
  }

  /** With its decorators, and without a semicolon that only guards the start of a later line. */
  rangeOf(node: Node): Range {
    const inner = withoutExport(node);
    const start = Math.min(node.start, (isClass(inner) && inner.decorators?.[0]?.start) || node.start);
    if (this.text[node.end - 1] !== ';') return { start, end: node.end };
    const end = this.previousCode(node.end - 1);
    return { start, end: end > start && this.rowAt(end) < this.rowAt(node.end - 1) ? end : node.end };
  }

  /** The JSDoc comment above a node, past any line comments for tools. Some projects leave a blank line after it. */
  documentationOf(node: Node): Comment | undefined {
    const { start } = this.rangeOf(node);
    const from = this.previousCode(start);
    let comment = this.commentBefore(start);
    while (comment?.type === 'Line' && comment.start >= from && /eslint|@ts-|ignore/.test(comment.value))
      comment = this.commentBefore(comment.start);
    if (!comment || comment.start < from || !isJsDoc(comment) || isPermanent(this.slice(comment)))
      return undefined;
    if (ABOUT_FILE.test(comment.value) || (from > 0 && this.rowAt(from) === this.rowAt(comment.start)))
      return undefined;
    const between = this.text.slice(comment.end, start);
    if (between.replace(/\/\/.*\r?\n/g, '').trim() !== '') return undefined;
    if (!/\n\s*\n/.test(between)) return comment;
    // Apart from the code, it may as well head the file or a group of constants.
    const isMethod = node.type === 'MethodDefinition' || (node.type === 'Property' && node.method);
    const isFunction = isMethod || /^[^\n]*(\bfunction\b|\bclass\b|=\s*$)/.test(this.line(this.rowAt(start)));
    return isFunction && (from > 0 || /@(param|returns?)\b/.test(comment.value)) ? comment : undefined;
  }

  /** With its documentation. */
  extentOf(node: Node): Range {
    const range = this.rangeOf(node);
    return { start: this.documentationOf(node)?.start ?? range.start, end: range.end };
  }

  /** For people: without carriage returns, and without the indentation of its first line. */
  readable(range: Range): string {
    const indentation = this.indentation(this.rowAt(range.start));
    return this.slice(range).replaceAll('\r\n', '\n').replaceAll(`\n${indentation}`, '\n');
  }
}

export function isJsDoc({ type, value }: Comment): boolean {
  return type === 'Block' && /^\*(?!\*)/.test(value);
}
