import type { Tree } from '../../../../tree/tree.js';
import { follow } from '../../../shared/ci/follow.js';
import type { ShellCommand } from '../../../shared/ci/shell.js';
import { nodeCi } from './conventions.js';

/** The commands that a line of shell comes down to. Nothing is run. */
export function followScript(tree: Tree, folder: string, script: string): ShellCommand[] {
  const steps = [{ script, folder, variables: {}, isConditional: false }];
  return follow(tree, { file: '', name: script, steps, containers: [], versions: [] }, nodeCi).commands;
}
