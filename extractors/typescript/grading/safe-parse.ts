import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import type { TreeFile } from '../../../tree/tree.js';

// The parser is native and recursive. Code that nests deeply enough overflows its stack, which ends the process.

const MAX_FILE_BYTES = 1024 * 1024;
/** A file of this size has no room for such a nest, unless that is of brackets. */
const SMALL_FILE_BYTES = 8 * 1024;
const FEW_BRACKETS = 500;
const TRIAL_MS = 60_000;

const TRIAL = `
const text = require('node:fs').readFileSync(0, 'utf8');
for (const name of ['a.ts', 'a.tsx']) require(process.argv[1]).parseSync(name, text);
`;

function survivesTrial(input: Buffer): boolean {
  const parser = createRequire(import.meta.url).resolve('oxc-parser');
  // Half the stack of a worker thread, so that there is room to spare wherever the real parse runs.
  const argv = ['-c', 'ulimit -s 2048; exec "$@"', 'sh', process.execPath, '-e', TRIAL, parser];
  return spawnSync('/bin/sh', argv, { input, timeout: TRIAL_MS }).status === 0;
}

/** For a file that anyone may have written. */
export function isSafeToParse({ mode, bytes }: TreeFile): boolean {
  if (mode === 'symlink' || bytes.length > MAX_FILE_BYTES) return false;
  const opened =
    bytes.length > SMALL_FILE_BYTES ? Infinity : (bytes.toString().match(/[([{<]/g)?.length ?? 0);
  return opened <= FEW_BRACKETS || survivesTrial(bytes);
}
