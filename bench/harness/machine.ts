import { arch, availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { execa } from 'execa';
import { packagePath } from '../../base/locations.js';
import { cliPath } from './featcarve.js';
import { table } from './markdown.js';

export const cores: number = availableParallelism();

async function ask(program: string, ...args: string[]): Promise<string> {
  const { failed, stdout } = await execa(program, args, { cwd: packagePath(), reject: false });
  return failed ? 'none' : stdout;
}

/** What a reader needs to judge the figures, or to repeat them. */
export async function describeMachine(): Promise<string> {
  const [version, commit, git, uv] = await Promise.all([
    ask(process.execPath, cliPath, '--version'),
    ask('git', 'describe', '--always', '--dirty'),
    ask('git', '--version'),
    ask('uv', '--version'),
  ]);
  return table(
    ['Measured with', ''],
    [
      ['featcarve', `${version}, commit ${commit}`],
      ['Processor', `${cpus()[0]?.model ?? 'unknown'}, ${cores} cores`],
      ['Memory', `${(totalmem() / 2 ** 30).toFixed(1)} GiB`],
      ['System', `${type()} ${arch()}, load ${loadavg()[0]?.toFixed(1)} at the start`],
      ['Node', process.versions.node],
      ['git', git.replace('git version ', '')],
      ['uv', uv.replace(/^uv | \(.*/g, '')],
    ],
  );
}
