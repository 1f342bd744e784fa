import type { Program } from 'oxc-parser';
import { oncePer } from '../../../base/once-per.js';
import type { TreeFile } from '../../../tree/tree.js';
import { CodeText } from './code-text.js';
import { parse } from './parse.js';

export interface Module {
  path: string;
  source: CodeText;
  program: Program;
}

// The graph, the notes and the mutants all read the same files.
const readings = oncePer((file: TreeFile) =>
  oncePer((path: string): Module | { reason: string } => {
    const source = new CodeText(file.bytes);
    const parsed = parse(path, source.text, { strict: true });
    if (parsed.status === 'rejected') return { reason: parsed.reason };
    source.comments = parsed.comments;
    return { path, source, program: parsed.program };
  }),
);

export function readModule(path: string, file: TreeFile): Module | { reason: string } {
  return readings(file)(path);
}
