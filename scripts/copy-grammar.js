// Only the grammar's WebAssembly is shipped. Installing its package would call for a compiler wherever the
// native binary in it does not load.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { root } from './setup.js';

const from = dirname(createRequire(import.meta.url).resolve('tree-sitter-python/package.json'));
const to = join(root, 'dist', 'grammars');

mkdirSync(to, { recursive: true });
copyFileSync(join(from, 'tree-sitter-python.wasm'), join(to, 'tree-sitter-python.wasm'));
copyFileSync(join(from, 'LICENSE'), join(to, 'tree-sitter-python.LICENSE'));
