import { lstat, mkdir, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';

// Programs make sockets in their temp folder, and a socket's path has at most 104 bytes on macOS and 108 on
// Linux. A folder in the cache leaves too few of them, and so does the TMPDIR that macOS gives its users.

/** Named after the sandbox's folder, so that whoever removes that can find it. */
function shortTempPath(scratch: string): string {
  return join('/tmp', `featcarve-${basename(scratch)}`);
}

/** A temp folder for a sandbox that sees the host's paths. None where `/tmp` cannot be written. */
export function makeShortTemp(scratch: string): Promise<string | undefined> {
  const path = shortTempPath(scratch);
  return mkdir(path, { mode: 0o700 }).then(
    () => realpath(path),
    () => undefined,
  );
}

/** Anyone can write in `/tmp`, so the name alone does not make a folder ours. */
export async function findShortTemp(scratch: string): Promise<string | undefined> {
  const path = shortTempPath(scratch);
  const stats = await lstat(path).catch(() => undefined);
  return stats?.isDirectory() && stats.uid === process.getuid?.() ? path : undefined;
}
