import { readFile } from 'node:fs/promises';
import type { Parser, Node as SyntaxNode } from 'web-tree-sitter';
import { packagePath } from '../../../base/locations.js';

let loading: Promise<void> | undefined;
let parser: Parser | undefined;

/** Must be awaited before anything is parsed. Commands that read no code never pay for it. */
export function loadParser(): Promise<void> {
  loading ??= load();
  return loading;
}

async function load(): Promise<void> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = await readFile(packagePath('dist', 'grammars', 'tree-sitter-python.wasm'));
  parser = new Parser().setLanguage(await Language.load(grammar));
}

/** The tree lives in WebAssembly's memory, which is not collected, so no node may outlive `read`. */
export function withSyntaxTree<T>(text: string, read: (root: SyntaxNode) => T): T {
  const tree = parser?.parse(text);
  if (!tree) throw new Error('The parser is not loaded.');
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
