import { isUtf8 } from 'node:buffer';
import { MachineError } from '../../base/errors.js';
import { LIMITS } from '../../base/size-limits.js';
import type { Sandbox } from '../../runtime/runtime.js';
import { unpackTree } from '../../tree/archive.js';
import { splitRecords } from '../../tree/git-objects.js';
import { type Tree, textFile } from '../../tree/tree.js';
import { IN_GIT_FOLDER, type Listing } from './listing.js';
import { OversizedError } from './solution.js';

const TRANSFER = 'read-back';
const LIMIT_MS = 300_000;

const START = `exec 2>/dev/null; out=$PWD/${TRANSFER}/out; chmod -R u+rwX ${TRANSFER}; rm -rf "$out"; mkdir "$out" || exit`;

// The `find` of macOS has no -printf. Git has a time limit, since a pipe in `.git` would block it for ever.
const LIST = `${START}
chmod -R u+rwX "$1"; cd "$1" || exit 0
list() { find . -name .git -prune -o \\( -type f -o -type l \\) "$@"; }
if find . -prune -printf ''; then list -printf '%s %p\\0'
else list -exec perl -e 'printf "%d %s\\0", (lstat)[7], $_ for @ARGV' {} +
fi | head -c "$2" >"$out/sizes"
$(command -v timeout >/dev/null && echo timeout 60) git -c core.fsmonitor=false \\
  ls-files -z --cached --ignored --exclude-per-directory=.gitignore | head -c "$2" >"$out/forced"`;

const PACK = `${START}
cd "$1" && COPYFILE_DISABLE=1 tar -cf "$out/files.tar" --no-recursion --null -T "$out/../paths" 2>&1`;

/** Lists a folder of a sandbox in which nothing else is running. The folder is made readable, and otherwise left alone. */
export async function listSandboxFolder(sandbox: Sandbox, folder: string): Promise<Listing> {
  async function run(script: string, paths: readonly string[]): Promise<Tree> {
    const list = textFile(paths.map((path) => `./${path}\0`).join(''));
    await sandbox.write(new Map([[`${TRANSFER}/paths`, list]]));
    const argv = ['/bin/sh', '-c', script, 'sh', folder, String(LIMITS.patch)];
    const result = await sandbox.run({ argv, cwd: '.', timeoutMs: LIMIT_MS });
    if (result.status === 'exited' && result.exitCode === 0) return sandbox.read(`${TRANSFER}/out`);
    const cause = result.status === 'exited' ? result.output.trim().slice(-300) : 'it took too long';
    throw new MachineError(
      `The sandbox's ${folder} could not be read back: ${cause || 'no cause was given'}.`,
    );
  }

  const lists = await run(LIST, []);
  const recordsOf = (name: string): string[] =>
    splitRecords(lists.get(name)?.bytes ?? Buffer.alloc(0))
      .filter((record) => isUtf8(record))
      .map(String);
  if (lists.get('sizes')?.bytes.length === LIMITS.patch)
    throw new OversizedError(`The ${folder} holds too many files to be listed.`);
  const sizes = recordsOf('sizes')
    .map((record) => [record.slice(record.indexOf('/') + 1), Number.parseInt(record, 10)] as const)
    .filter(([path]) => !IN_GIT_FOLDER.test(path));
  return {
    sizes: new Map(sizes),
    forced: recordsOf('forced'),
    async read(paths): Promise<Tree> {
      const archive = paths.length > 0 && (await run(PACK, paths)).get('files.tar');
      return archive ? unpackTree(archive.bytes) : new Map();
    },
  };
}
