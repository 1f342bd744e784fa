import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The browser that `CHROMIUM` names, or else one on the path. */
export const chromiumPath: string | undefined =
  process.env.CHROMIUM ||
  NAMES.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, name))).find(
    existsSync,
  );

export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error('Chromium is not on the path. Install it, or name it in CHROMIUM.');
  return chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic'] });
}
