import { extractCommand } from '../commands/extract.js';
import { mergeCommand } from '../commands/merge.js';
import { traceCommand } from '../commands/trace.js';
import { verifyCommand } from '../commands/verify.js';
import type { Group } from './group.js';

export const building: Group = {
  heading: 'Build tasks:',
  commands: [extractCommand, traceCommand, verifyCommand, mergeCommand],
};
