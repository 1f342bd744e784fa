import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';
import { writeTree } from '../../../../tree/disk.js';
import { scratchFolder, treeOf } from '../../../support/git-fixtures.js';

const LIST = `
import glob, os, pathlib, shutil
from featcarve_probe.folder_order import list_folders

list_folders("sorted")
here = pathlib.Path("shelf")
walked = next(os.walk(here))[2]
for paths in (os.listdir(here), walked, glob.glob("shelf/*"), here.iterdir(), here.glob("*")):
    print(*map(os.path.basename, paths), sep="")
shutil.rmtree(here)
`;

test('every way to list a folder gives the order that was asked for', async () => {
  const cwd = scratchFolder();
  await writeTree(cwd, treeOf(Object.fromEntries([...'dagcfbe'].map((name) => [`shelf/${name}`, '']))));
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  const { stdout } = await execa('python3', ['-c', LIST], { cwd, env });
  expect(stdout.split('\n')).toEqual(Array(5).fill('abcdefg'));
});
