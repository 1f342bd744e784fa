import { compareText } from '../../base/collections.js';
import { findTestData } from '../../dataset/files/test-data.js';
import type { Grader, Submission } from '../../extractors/seam/grading.js';
import { parentFolders } from '../../tree/disk.js';
import { applyEdits, type Edits, editsBetween } from '../../tree/tree.js';
import type { UnpackedTask } from './apply.js';

/** Takes out of a solution all that would change the tests, their data, or how they run. */
export async function screen(
  unpacked: UnpackedTask,
  proposed: Edits,
  grader: Grader,
): Promise<{ submission: Submission; ignored: string[] }> {
  const { withTests: before, solved, files } = unpacked;
  const { task } = files;
  // Compared with the hidden tests in place, so that an exact copy of one is not a change.
  const changes = [...editsBetween(before, applyEdits(before, proposed))];
  const hitsTests = collidesWith([...task.protected, ...findTestData({ task, before, solved })]);
  const hitsGenerated = collidesWith([...unpacked.generated.keys()].filter((path) => !solved.has(path)));

  const allowed = changes.filter(([path]) => !hitsTests(path) && !hitsGenerated(path));
  const steering = new Set(await grader.findSteering({ task, before, solved, edits: new Map(allowed) }));
  // Restoring a file also drops whatever the solution put below its path.
  const hitsRestored = collidesWith([...steering].filter((path) => before.has(path)));
  const edits = new Map(allowed.filter(([path]) => !steering.has(path) && !hitsRestored(path)));
  const ignored = changes.map(([path]) => path).filter((path) => !edits.has(path));
  return { submission: { task, before, solved, edits }, ignored: ignored.sort(compareText) };
}

/** Whether a path is one of these files, a folder above one or a place below one, on any file system. */
function collidesWith(paths: readonly string[]): (path: string) => boolean {
  const fold = (path: string): string => path.normalize().toLowerCase();
  const files = new Set(paths.map(fold));
  const taken = new Set([...files, ...[...files].flatMap(parentFolders)]);
  return (path) => taken.has(fold(path)) || parentFolders(fold(path)).some((folder) => files.has(folder));
}
