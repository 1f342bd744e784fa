import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { manifestOf } from './folders.js';

/** These fetch a browser or write git hooks, and a test that needs either is not graded anyway. */
const SKIPPED =
  /puppeteer|playwright|cypress|electron|chromedriver|geckodriver|phantomjs|husky|hooks|pre-commit|^core-js/;
const TIMEOUT_MS = 10 * 60_000;

/**
 * Runs a package's own install scripts, which compile or fetch its native parts. The installer would stop at the
 * first that fails, though most suites never load that package.
 */
export function runInstallScripts(folder: string): void {
  const { name = '', scripts = {} } = manifestOf(folder);
  if (SKIPPED.test(name)) return;
  const compiles = !scripts?.install && !scripts?.preinstall && existsSync(join(folder, 'binding.gyp'));
  const steps = ['preinstall', 'install', 'postinstall'].flatMap((step) => {
    if (step === 'install' && compiles) return [['exec', '--call', 'node-gyp rebuild']];
    return scripts?.[step] ? [['run', step, '--ignore-scripts']] : [];
  });
  const home = dirname(dirname(process.execPath));
  // With the headers at hand, node-gyp need not download them.
  const env = existsSync(join(home, 'include/node/node.h'))
    ? { npm_config_nodedir: home, ...process.env }
    : process.env;
  for (const args of steps) {
    const { status } = spawnSync('npm', args, { cwd: folder, env, stdio: 'inherit', timeout: TIMEOUT_MS });
    if (status === 0) continue;
    console.error(`The install script of ${name} failed, so it may not load.`);
    return;
  }
}
