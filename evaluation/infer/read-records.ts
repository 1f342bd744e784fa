import { rescue } from '../../base/errors.js';
import type { Sandbox } from '../../runtime/runtime.js';
import type { Tree } from '../../tree/tree.js';
import { listSandboxFolder } from '../workspace/sandbox-listing.js';
import { LONGEST_PATH, OversizedError } from '../workspace/solution.js';

/** The folder of the sandbox whose files are kept. */
export const RECORDS = 'records';

const FILE_BYTES = 32 * 2 ** 20;
const TOTAL_BYTES = 4 * FILE_BYTES;
const MOST_FILES = 20_000;

const KEEP_ENDS = `chmod -R u+rwX ${RECORDS}
find ${RECORDS} -type f -size +${FILE_BYTES}c -exec sh -c 'tail -c ${FILE_BYTES} "$0" >"$0.end" && mv "$0.end" "$0"' {} \\;`;
const LIMIT_MS = 120_000;

/** The end of each record. Where they are too many or too large together, those nearest the top and the smallest. */
export async function readRecords(sandbox: Sandbox): Promise<Tree> {
  await sandbox.run({ argv: ['/bin/sh', '-c', KEEP_ENDS], cwd: '.', timeoutMs: LIMIT_MS });
  const listing = await listSandboxFolder(sandbox, RECORDS).catch(rescue(OversizedError, () => undefined));
  if (!listing) return new Map();
  const depth = (path: string): number => path.split('/').length;
  const ranked = [...listing.sizes].sort(([a, aSize], [b, bSize]) => depth(a) - depth(b) || aSize - bSize);
  const kept: string[] = [];
  let room = TOTAL_BYTES;
  for (const [path, size] of ranked.slice(0, MOST_FILES)) {
    if (size > room || Buffer.byteLength(path) > LONGEST_PATH) continue;
    room -= size;
    kept.push(path);
  }
  return listing.read(kept);
}
