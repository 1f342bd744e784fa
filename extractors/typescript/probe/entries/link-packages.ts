// Gives the workspace of an exported image its `node_modules`: link-packages PREFIX WORKSPACE.

import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { INSTALLED_FOLDER, PACKAGES_FILE } from '../../sandbox/installation.js';
import { packageLinks } from '../../sandbox/workspace.js';

const [prefix = '', workspace = ''] = process.argv.slice(2);

symlinkSync(join(prefix, INSTALLED_FOLDER), join(dirname(workspace), INSTALLED_FOLDER));
for (const [path, { bytes }] of packageLinks(JSON.parse(readFileSync(join(prefix, PACKAGES_FILE), 'utf8')))) {
  const link = join(workspace, path);
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { recursive: true, force: true });
  symlinkSync(bytes, link);
}
