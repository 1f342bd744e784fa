import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listFolder } from '../../../evaluation/workspace/listing.js';
import { readWorkspace } from '../../../evaluation/workspace/solution.js';
import { writeTree } from '../../../tree/disk.js';
import { newFolder } from '../../support/cli.js';
import { type Files, treeOf } from '../../support/git-fixtures.js';

const start = {
  '.gitignore': 'lib/\nparts/\nbuild/\n*.log\n*.csv\nlocal_*.py\n!kept.log\n',
  'shop/__init__.py': '# To build the shop, see lib.\n',
};
const origin = {
  start: treeOf(start),
  solved: treeOf({ ...start, 'shop/postage.py': '' }),
  generated: new Map(),
};

async function read(files: Files, huge?: string) {
  const dir = newFolder();
  await writeTree(dir, treeOf({ ...start, ...files }));
  if (huge) truncateSync(join(dir, huge), 2 ** 30);
  const { files: kept, dropped } = await readWorkspace(listFolder(dir), origin);
  return { added: [...kept.keys()].filter((path) => !origin.start.has(path)).sort(), dropped };
}

test('ignored files that the solution refers to are kept, also through each other', async () => {
  const used = {
    'shop/postage.py': 'from .lib import rate\nfrom . import local_rates\n',
    'shop/lib/__init__.py': 'from parts.zones import rate\n',
    'shop/local_rates.py': '',
    'parts/zones.py': 'rate = open("zones.csv")\n',
    'parts/zones.csv': '',
    'kept.log': '',
    ':(odd)[name].py': '',
  };
  const unused = { 'build/lib/shop/postage.py': '', 'local_notes.py': '' };
  const litter = {
    'rate.log': '',
    'shop/lib/__pycache__/x.pyc': '',
    'env/pyvenv.cfg': '',
    'env/lib/rate.py': '',
    'TASK.md': '',
  };
  expect(await read({ ...used, ...unused, ...litter })).toEqual({
    added: Object.keys(used).sort(),
    dropped: Object.keys(unused),
  });
});

test('a huge file is refused unread, unless it is ignored', async () => {
  await expect(read({ 'dump.bin': '' }, 'dump.bin')).rejects.toThrow(/64 MB.*"dump.bin", with 1024 MB/);
  expect(await read({ 'run.log': '' }, 'run.log')).toEqual({ added: [], dropped: [] });
});
