import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packagePath } from '../../base/locations.js';

/** Both paths are relative to the project's root. */
export interface Import {
  file: string;
  line: number;
  target: string;
}

/** Top-level folders that hold none of the project's own TypeScript. */
const SKIPPED = /^(\..*|dist|examples|node_modules|output)$/;

/** `from './a.js'`, `import './a.js'` or `import('./a.js')`. The formatter makes every quote a single one. */
const RELATIVE_IMPORT = /(?:^(?:import|export)\b[^;'`]*?\bfrom |^import |\bimport\(\s*)'(\.\.?\/[^']+)'/gm;

/** Those of types and those at run time too. */
export function importsIn(file: string, text: string): Import[] {
  return [...text.matchAll(RELATIVE_IMPORT)].map(({ 0: whole, 1: path = '', index }) => ({
    file,
    line: text.slice(0, index + whole.length).split('\n').length,
    target: posix.join(posix.dirname(file), path),
  }));
}

export function readImports(): Import[] {
  return readdirSync(packagePath(), { withFileTypes: true })
    .filter(({ name }) => !SKIPPED.test(name))
    .flatMap((entry) => (entry.isDirectory() ? pathsUnder(entry.name) : entry.name))
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => importsIn(file, readFileSync(packagePath(file), 'utf8')));
}

function pathsUnder(folder: string): string[] {
  return readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' }).map(
    (path) => `${folder}/${path}`,
  );
}
