import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fingerprint } from '../../../base/fingerprint.js';
import { packagePath } from '../../../base/locations.js';
import { type Installation, withInstalledLink } from '../../../extractors/typescript/sandbox/installation.js';
import type { Suite, TypeScriptSettings } from '../../../extractors/typescript/settings/schema.js';
import type { Runtime } from '../../../runtime/runtime.js';

const MODULES = realpathSync(packagePath('node_modules'));
const NODE = realpathSync(process.execPath);
const LINK =
  'mkdir -p "$1/bin" "$1/installed"; ln -s "$2" "$1/installed/node_modules"; ln -s "$3" "$1/bin/node"';

export function settingsOf(
  suite: Partial<Suite> & Pick<Suite, 'runner'>,
  more: Partial<TypeScriptSettings> = {},
): TypeScriptSettings {
  return {
    format: 1,
    language: 'typescript',
    project: { name: 'fixture', version: '1.0.0' },
    import_roots: ['.'],
    node: process.versions.node.replace(/\..*/, ''),
    installer: { name: 'npm', folder: '.' },
    packages: [],
    suite: { cwd: '.', args: [], paths: [], node_args: [], ...suite },
    build: [],
    overrides: {},
    ...more,
  };
}

/** An installation of featcarve's own packages, which hold every runner. It installs nothing, and is for the local runtime. */
export async function ownInstallation(
  runtime: Runtime,
  suite: Partial<Suite> & Pick<Suite, 'runner'>,
  more: Partial<TypeScriptSettings> = {},
): Promise<Installation> {
  const hostPaths = [MODULES, dirname(NODE)];
  const environment = await runtime.provide(fingerprint(LINK, hostPaths), {
    platform: { image: '', packages: [], fallbackPackages: {}, hostPaths, maskedPaths: [] },
    access: { env: {}, paths: [] },
    async steps(sandbox) {
      await sandbox.run({ argv: ['sh', '-ec', LINK, 'sh', sandbox.prefix, MODULES, NODE], cwd: '.' });
      return undefined;
    },
  });
  const names = readdirSync(MODULES).filter((name) => name === '.bin' || !name.startsWith('.'));
  const versions = ['vitest', 'jest', 'mocha', 'typescript']
    .filter((name) => names.includes(name))
    .map((name) => [name, JSON.parse(readFileSync(join(MODULES, name, 'package.json'), 'utf8')).version]);
  return {
    environment: withInstalledLink(environment),
    record: { settings: settingsOf(suite, more), lock: '', generated: new Map() },
    packages: {
      entries: names.map((name) => `node_modules/${name}`),
      own: {},
      versions: Object.fromEntries(versions),
      node: process.versions.node,
    },
  };
}
