import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../base/locations.js';
import { cliVariables, newFolder } from '../support/cli.js';
import { DISCOUNT, repositoryOf, shop } from '../support/shop.js';

test('the packed package works outside the checkout, with only the dependencies that it declares', async () => {
  const folder = newFolder();
  // A copy is packed, because npm would rebuild `dist` under the other tests.
  const manifest = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  await execa('cp', [
    '-r',
    ...['dist', 'docker', 'extractors', 'repos.schema.json'].map((name) => packagePath(name)),
    folder,
  ]);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const { stdout: archive } = await execa('npm', ['pack', '--silent'], { cwd: folder });
  const cwd = newFolder();
  await execa('tar', ['-xf', join(folder, archive)], { cwd });
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(cwd, 'node_modules', name)), { recursive: true });
    symlinkSync(packagePath('node_modules', name), join(cwd, 'node_modules', name));
  }

  const run = (...args: string[]) =>
    execa(process.execPath, [join('package', manifest.bin.featcarve), ...args], { cwd, env: cliVariables() });
  await run(
    'extract',
    '--repo',
    await repositoryOf(shop),
    '--feature',
    DISCOUNT,
    '--levels',
    '1',
    '--mutants',
    '0',
  );
  await run('report');
  await run('export', '--format', 'harbor', '--out', 'harbor');
  const made = ['output/report.html', 'harbor/export.json', 'package/repos.schema.json'];
  expect(made.filter((path) => existsSync(join(cwd, path)))).toEqual(made);
});
