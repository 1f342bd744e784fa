// Looks for the project's functions in all that a sandbox can read: find-copies PREFIX. It reads `sought.json`.

import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { INSTALLED_FOLDER } from '../../sandbox/installation.js';
import { findCopies } from '../installed/copies.js';

const [prefix = ''] = process.argv.slice(2);
const installed = join(prefix, INSTALLED_FOLDER);
// npm brings packages of its own, and so does Debian.
const ofSystem = [
  resolve(realpathSync(process.execPath), '../../lib/node_modules'),
  '/usr/lib/node_modules',
  '/usr/local/lib/node_modules',
  '/usr/share/nodejs',
];

const found = findCopies([installed, ...new Set(ofSystem)], JSON.parse(readFileSync('sought.json', 'utf8')));
mkdirSync('out');
writeFileSync(
  'out/copies.json',
  JSON.stringify([...found].map(([id, path]) => [id, path.replace(`${installed}/`, '')])),
);
