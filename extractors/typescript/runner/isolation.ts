import type { Tree } from '../../../tree/tree.js';
import type { Suite } from '../settings/schema.js';

const VITEST_SETTINGS = /(^|\/)vite(st)?[.\w-]*\.([cm]?[jt]s|json)$/;

/** Mocha runs all files in one realm. Vitest does so too if it is told to, so any word on the matter counts. */
export function isolatesFiles({ runner, args, config_file }: Suite, source: Tree): boolean {
  if (runner !== 'vitest') return runner !== 'mocha';
  const isSettings = (path: string): boolean =>
    VITEST_SETTINGS.test(path) || (!!config_file && path.endsWith(config_file));
  const settings = [...source].flatMap(([path, { bytes }]) => (isSettings(path) ? bytes : []));
  return ![...args, ...settings].some((text) => text.includes('isolate'));
}
