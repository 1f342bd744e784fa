import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { writeTree } from '../../tree/disk.js';
import { type Tree, type TreeFile, textFile } from '../../tree/tree.js';

export type Files = Record<string, string | Buffer | TreeFile>;

export function treeOf(files: Files): Tree {
  const toFile = (content: Files[string]): TreeFile => {
    if (typeof content === 'string') return textFile(content);
    return Buffer.isBuffer(content) ? { bytes: content, mode: 'file' } : content;
  };
  return new Map(Object.entries(files).map(([path, content]) => [path, toFile(content)]));
}

export const executable = (text: string): TreeFile => ({ bytes: Buffer.from(text), mode: 'executable' });
export const symlink = (target: string): TreeFile => ({ bytes: Buffer.from(target), mode: 'symlink' });

/** A folder that lasts for one test. */
export function scratchFolder(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'featcarve-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function setVariable(name: string, value: string): void {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export function setUserGitConfig(text: string): void {
  const path = join(scratchFolder(), 'gitconfig');
  writeFileSync(path, text);
  setVariable('GIT_CONFIG_GLOBAL', path);
}

/** Plain git, as a user would run it. */
export function runGit(cwd: string, ...args: string[]): string {
  const settings = ['user.name=Test', 'user.email=test@example.invalid', 'commit.gpgSign=false'];
  return execaSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd }).stdout;
}

/** Adds files, ignored or not, and gives the commit. */
export async function commitFiles(dir: string, files: Files): Promise<string> {
  await writeTree(dir, treeOf(files));
  runGit(dir, '-c', 'core.autocrlf=false', 'add', '--force', '.');
  runGit(dir, 'commit', '--allow-empty', '--no-verify', '--message=Change');
  return runGit(dir, 'rev-parse', 'HEAD');
}

export async function gitRepository(files: Files): Promise<{ dir: string; commit: string }> {
  const parent = scratchFolder();
  runGit(parent, 'init', '--initial-branch=main', 'my project');
  const dir = join(parent, 'my project');
  return { dir, commit: await commitFiles(dir, files) };
}
