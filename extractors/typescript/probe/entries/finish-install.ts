// Ends an install: finish-install PREFIX REQUEST_FILE.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALLED_FOLDER, PACKAGES_FILE } from '../../sandbox/installation.js';
import type { OwnPackage } from '../../settings/schema.js';
import { packagesUnder } from '../installed/folders.js';
import { runInstallScripts } from '../installed/install-scripts.js';
import { findModuleFolders, removeAllButPackages, takeInventory } from '../installed/inventory.js';

const [prefix = '', requestFile = ''] = process.argv.slice(2);
const request: { packages: OwnPackage[]; runScripts: boolean } = JSON.parse(
  readFileSync(requestFile, 'utf8'),
);
const root = join(prefix, INSTALLED_FOLDER);

if (request.runScripts)
  for (const modules of findModuleFolders(root))
    for (const folder of [...packagesUnder(join(root, modules))]) runInstallScripts(folder);
const packages = takeInventory(root, request.packages);
removeAllButPackages(root);
writeFileSync(join(prefix, PACKAGES_FILE), JSON.stringify(packages));
