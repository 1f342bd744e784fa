import type { TreeFile } from '../../tree/tree.js';

/**
 * One line of ASCII without `>`. Some harnesses also split lines at U+2028, and SWE-bench looks for its
 * `>>>>>` markers anywhere in a script.
 */
export function plainJson(value: unknown): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[>\u007f-\uffff]/g, escaped);
}

export function jsonLines(rows: readonly object[]): TreeFile {
  return { bytes: Buffer.concat(rows.map((row) => Buffer.from(`${plainJson(row)}\n`))), mode: 'file' };
}
