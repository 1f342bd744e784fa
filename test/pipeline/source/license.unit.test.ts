import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../../base/locations.js';
import { detectLicense } from '../../../pipeline/source/license.js';
import { type Files, treeOf } from '../../support/git-fixtures.js';

const MIT = readFileSync(packagePath('LICENSE'), 'utf8');
const BSD = 'Redistribution and use in source\nand binary forms, with or without modification, are permitted';
const GPL = 'GNU GENERAL PUBLIC LICENSE\n Version 3, 29 June 2007';

test.each<[string | null, Files]>([
  ['MIT', { 'LICENCE.rst': MIT }],
  ['BSD-2-Clause', { LICENSE: `${BSD}\n\nBundled code:\n${MIT}` }],
  ['BSD-3-Clause', { LICENSE: `${BSD} used to endorse or promote`, 'setup.cfg': 'license = BSD\n' }],
  ['LGPL-3.0-only', { COPYING: GPL, 'COPYING.LESSER': GPL.replace('GNU', 'GNU LESSER') }],
  ['GPL-3.0-or-later', { COPYING: GPL, 'pyproject.toml': 'license = { text = "GPL-3.0-or-later" }\n' }],
  ['MIT OR Apache-2.0', { 'pyproject.toml': '[project]\r\nlicense = "MIT OR Apache-2.0"\r\n' }],
  [null, { LICENSE: 'All rights reserved.', 'vendor/LICENSE': MIT, 'license.py': MIT }],
])('%s', (id, files) => {
  expect(detectLicense(treeOf(files))).toBe(id);
});
