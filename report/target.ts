import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { UsageError } from '../base/errors.js';

const PAGE_START = '<!doctype html>';

/** A report replaces only a web page, so that a slip in `--out` cannot cost a run's results. */
export async function checkTarget(file: string): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile())
    throw new UsageError(`${file} is not a file. Give --out a name such as report.html.`);
  if (!stats?.size || /\.html?$/i.test(file) || (await startOf(file)) === PAGE_START) return;
  throw new UsageError(
    `${file} is not a web page, so it is left as it is. Give --out a name such as report.html.`,
  );
}

async function startOf(file: string): Promise<string> {
  const handle = await open(file);
  try {
    return (await handle.read(Buffer.alloc(PAGE_START.length))).buffer.toString();
  } finally {
    await handle.close();
  }
}
