import type { Tree } from '../../../tree/tree.js';
import type { FileNotes } from '../../seam/study.js';
import { readModule } from '../syntax/module.js';
import { isCode } from '../syntax/parse.js';
import { findMentions } from './mentions.js';
import { findData, findGuards } from './quotable.js';

/** Reads the literals, tables and short conditions of source and test files. */
export function studyFiles(files: Tree): Map<string, FileNotes> {
  const notes = new Map<string, FileNotes>();
  for (const [path, file] of files) {
    const module = isCode(path) ? readModule(path, file) : undefined;
    if (module && !('reason' in module))
      notes.set(path, { mentions: findMentions(module), guards: findGuards(module), data: findData(module) });
  }
  return notes;
}
