import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { cachePath } from '../../../../base/locations.js';
import { withLock } from '../../../../base/lock.js';
import { pathFolders } from '../../../shared/services/platform.js';

export const HOW_TO_GET_NODE =
  'Install that version, put micromamba on PATH for featcarve to download it, or use --runtime docker.';

const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const PATIENCE_MS = 10 * 60_000;
/** A folder without it is of a download that was cut short. */
const DONE_FILE = 'featcarve-done';

/** The program of conda-forge's build of a version such as `22` or `22.12.0`, where one can be had. */
export async function downloadNode(
  version: string,
  warn: (message: string) => void,
): Promise<string | undefined> {
  if (process.env.FEATCARVE_NODE_DOWNLOAD === '0' || !/^\d+(\.\d+){0,2}$/.test(version)) return undefined;
  const folder = cachePath('node', `v${version}`);
  const [program, done] = [join(folder, 'bin', 'node'), join(folder, DONE_FILE)];
  if (existsSync(done)) return program;
  const installer = INSTALLERS.flatMap((name) => pathFolders().map((each) => join(each, name))).find(
    existsSync,
  );
  if (!installer) return undefined;

  return withLock(folder, undefined, async () => {
    if (existsSync(done)) return program;
    await rm(folder, { recursive: true, force: true });
    await mkdir(cachePath('node'), { recursive: true });
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    const { failed, all } = await execa(
      installer,
      ['create', '--yes', '--quiet', '--prefix', folder, ...channel, `nodejs=${version}`],
      { reject: false, all: true, stdin: 'ignore', timeout: PATIENCE_MS },
    );
    if (failed || !existsSync(program)) {
      warn(
        `Node.js ${version} could not be downloaded: ${all?.trim().split('\n').at(-1)?.trim() || 'no reason given'}`,
      );
      return undefined;
    }
    await writeFile(done, '');
    return program;
  });
}
