import { tmpdir } from 'node:os';
import { rescue } from '../../base/errors.js';
import { excess } from '../../base/size-limits.js';
import { checkFreeSpace } from '../../runtime/disk-space.js';
import { findLitter } from '../../tree/litter.js';
import { applyPatch, PatchError } from '../../tree/patch.js';
import { outlinePatch, type PatchSection } from '../../tree/patch-sections.js';
import type { Tree } from '../../tree/tree.js';

const NEWLINE = Buffer.from('\n');
const NESTED_REPOSITORY = '160000';
const MAX_FILES = 20_000;

/** Applies a stranger's patch whole, but for its litter, or says why not. Its size is found before git expands it. */
export async function readPatch(
  start: Tree,
  solved: Tree,
  given: Buffer,
): Promise<{ tree: Tree; litter: string[] } | { refused: string }> {
  const tooLarge = excess(given.length, 'patch');
  if (tooLarge) return { refused: `The patch ${tooLarge}.` };
  // Shells and JSON writers trim a patch's last newline, without which git calls it corrupt.
  const patch = given.subarray(-1).equals(NEWLINE) ? given : Buffer.concat([given, NEWLINE]);
  const { sections, strayLine } = outlinePatch(patch);
  if (strayLine && sections.length > 0)
    return {
      refused: `Line ${strayLine} of the patch is in no hunk, so git would apply only a part. Check the line counts of the hunk before it.`,
    };

  const isNew = ({ createdAs, path }: PatchSection): boolean =>
    createdAs !== undefined && !start.has(path) && !solved.has(path);
  const added = sections.filter(isNew);
  const litter = findLitter(
    added.map(({ path }) => path),
    solved.keys(),
  );
  for (const { path, createdAs } of added) if (createdAs === NESTED_REPOSITORY) litter.add(path);
  const kept = sections.filter((section) => !(isNew(section) && litter.has(section.path)));
  if (kept.length > MAX_FILES) return { refused: `The patch changes more than ${MAX_FILES} files.` };
  const expanded = excess(expansionOf(kept, start), 'patch');
  if (expanded) return { refused: `What the patch expands to ${expanded}.` };

  const rest =
    litter.size > 0 ? Buffer.concat(kept.map(({ start, end }) => patch.subarray(start, end))) : patch;
  const apply = (): Promise<Tree | PatchError> =>
    applyPatch(start, rest).catch(rescue(PatchError, (error) => error));
  // A git that was killed fails just as one that refuses, but not twice.
  const tree = await apply().then((first) => (first instanceof PatchError ? apply() : first));
  if (!(tree instanceof PatchError)) return { tree, litter: [...litter] };
  await checkFreeSpace(tmpdir(), { status: 'exited', exitCode: 1, output: tree.reason, seconds: 0 });
  return { refused: tree.message };
}

/** An upper bound. A copy, or a second change to one file, makes git hold that file once more. */
function expansionOf(sections: readonly PatchSection[], tree: Tree): number {
  const seen = new Set<string>();
  let largest = [...tree.values()].reduce((most, { bytes }) => Math.max(most, bytes.length), 0);
  let total = 0;
  for (const { start, end, path, isCopy, binaryBytes } of sections) {
    const own = Math.max(binaryBytes, end - start);
    total += own + (isCopy || seen.has(path) ? largest : 0);
    largest = Math.max(largest, own);
    seen.add(path);
  }
  return total;
}
