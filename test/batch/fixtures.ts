import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { LOCK_CACHE_SCOPE } from '../../extractors/shared/environment/lock-cache.js';
import { type ExtractResult, openDataset } from '../../index.js';
import { type CliOptions, newFolder } from '../support/cli.js';
import { extractCli } from '../support/extraction.js';

export const SMALL = ['--min-lines', '3'];

/** Makes every run of pytest print a word of its own, by which a log tells whether it was run again. */
export const signature = {
  'conftest.py': `import uuid


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"run {uuid.uuid4().hex}")
`,
};

export async function signatures(dir: string): Promise<string[]> {
  const dataset = await openDataset(dir);
  const files = await Promise.all((await dataset.tasks({ level: 1 })).map(dataset.taskFiles));
  return files.flatMap(
    ({ logs }) =>
      Object.values(logs)
        .join()
        .match(/run [0-9a-f]{32}/g) ?? [],
  );
}

/** A cache with the shared environments, and no recorded run. */
export function forgetfulCache(): string {
  const cache = newFolder();
  mkdirSync(join(cache, 'runs'));
  for (const name of ['environments', `runs/${LOCK_CACHE_SCOPE}`, 'locks']) {
    mkdirSync(join(inject('runFolder'), 'cache', name), { recursive: true });
    symlinkSync(join(inject('runFolder'), 'cache', name), join(cache, name));
  }
  return cache;
}

export function batchFlags(repos: readonly string[], out: string): string[] {
  return [...repos.flatMap((repo) => ['--repo', repo]), '--out', out, '--json', ...SMALL];
}

export async function batch(
  repos: readonly string[],
  out: string,
  flags: readonly string[] = [],
  options?: CliOptions,
) {
  const { exitCode, stdout, stderr } = await extractCli([...batchFlags(repos, out), ...flags], options);
  return { exitCode, stderr, ...(JSON.parse(stdout) as ExtractResult) };
}

/** Resolves when a command prints this on stderr, and rejects if it ends first. */
export function saying(running: ReturnType<typeof extractCli>, text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    running.stderr.on('data', (chunk: Buffer) => chunk.includes(text) && resolve());
    void running.then(({ stderr }) => reject(new Error(`It never said "${text}":\n${stderr}`)));
  });
}
