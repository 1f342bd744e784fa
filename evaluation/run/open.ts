import { basename, dirname, join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { type Conversation, conversationSchema } from '../oracle/conversation.js';
import { type AttemptId, attemptFile, RUN_FILES } from './layout.js';
import { type Report, reportSchema } from './report.js';
import { readRunFile } from './run-file.js';

/** A folder that `eval` has written. */
export interface GradedRun {
  /** The folder's own name. */
  name: string;
  report: Report;
}

/** Takes the folder, or its `report.json`. */
export function runFolder(path: string): string {
  return resolve(basename(path) === RUN_FILES.report ? dirname(path) : path);
}

export async function openRun(path: string): Promise<GradedRun> {
  const dir = runFolder(path);
  const report = await readRunFile(join(dir, RUN_FILES.report), reportSchema, 'Grade the run again.');
  if (!report) {
    throw new UsageError(`There is no ${RUN_FILES.report} in ${dir}. "featcarve eval --out DIR" writes one.`);
  }
  return { name: basename(dir), report };
}

export function readConversation(run: string, attempt: AttemptId): Promise<Conversation | undefined> {
  return readRunFile(attemptFile(run, attempt, 'oracle'), conversationSchema, 'Restore it, or delete it.');
}
