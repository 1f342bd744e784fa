import { isUtf8 } from 'node:buffer';
import type { SpecLevel } from '../../dataset/schema/fact.js';
import type { TaskFiles } from '../../dataset/schema/task.js';
import type { Tree } from '../../tree/tree.js';
import type { ExportedTask } from '../task/exported-task.js';
import type { VerifierMode } from './names.js';

/** What was asked for. */
export interface ExportChoice {
  /** Letters, digits and underscores, as Hugging Face demands. */
  split: string;
  spec: SpecLevel;
  /** For Harbor. */
  verifier?: VerifierMode;
}

/** Another tool's layout. Tasks pass through one at a time, since each holds a whole workspace. */
export interface ExportFormat<Row = unknown> {
  title: string;
  /** Where it promises less than featcarve does. */
  caveats(choice: ExportChoice): string[];
  /** A file of `docker/` with instructions to add to each Dockerfile. */
  imageExtension?: string;
  /** The folder of a task's Dockerfile. Defaults to `images/ID`. */
  contextFolder?(id: string): string;
  /** The file that Hugging Face `datasets` is to load. */
  dataFile?(choice: ExportChoice): string;
  /** Commands that check the export, from within its folder. */
  usage(choice: ExportChoice): string[];
  /** Why it cannot express a task. */
  refuse?(files: TaskFiles): string | undefined;
  /** A task's own files, apart from its image's. */
  taskFiles?(exported: ExportedTask, choice: ExportChoice): Tree;
  /** What `sharedFiles` needs of a task. */
  row?(exported: ExportedTask, choice: ExportChoice): Row | Promise<Row>;
  /** The files that hold all tasks. */
  sharedFiles?(rows: readonly Row[], choice: ExportChoice): Tree;
}

export const NETWORK_CAVEAT =
  'The harness gives its containers a network, from which an agent can fetch the upstream source. So can its code, during the tests.';

/** For a format that holds patches as strings. */
export function refuseBytes(...patches: Buffer[]): string | undefined {
  return patches.every(isUtf8) ? undefined : 'its patch is not UTF-8, and the format holds only text';
}
