import { functionOfTest } from '../../../../dataset/schema/test-id.js';
import type { Codebase } from '../../../../extractors/seam/codebase.js';
import { readCodebase } from '../../../../extractors/typescript/codebase.js';
import { applyEdits, type Edits, type Tree, textFile } from '../../../../tree/tree.js';

export type Files = Record<string, string>;

export function treeOf(files: Files): Tree {
  return new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
}

export function codebaseOf(files: Files, tests: string[] = []): Codebase {
  return readCodebase(treeOf(files), { tests: tests.map(functionOfTest), ranFiles: new Set() });
}

/** Each changed file's text, or null where it is deleted. */
export function textsOf(edits: Edits): Record<string, string | null> {
  return Object.fromEntries([...edits].map(([path, file]) => [path, file?.bytes.toString() ?? null]));
}

/** The definitions with these names, in any file, and their members. */
export function idsOf({ definitions }: Codebase, names: readonly string[], withMembers = true): Set<string> {
  const ids = new Set<string>();
  for (const { id, name, parent } of definitions.values())
    if (names.includes(name) || (withMembers && ids.has(parent ?? ''))) ids.add(id);
  for (const name of names)
    if (![...ids].some((id) => id.endsWith(`::${name}`))) throw new Error(`Nothing is called ${name}`);
  return ids;
}

export function cut(files: Files, remove: string[], stub: string[] = []): Record<string, string | null> {
  const codebase = codebaseOf(files);
  return textsOf(
    codebase.cut({ remove: idsOf(codebase, [...remove, ...stub]), stub: idsOf(codebase, stub, false) }),
  );
}

export function edited(files: Files, edits: Edits): Files {
  return textsOf(applyEdits(treeOf(files), edits)) as Files;
}

export function lines(...all: string[]): string {
  return `${all.join('\n')}\n`;
}
