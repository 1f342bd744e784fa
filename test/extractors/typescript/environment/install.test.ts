import { expect, test, vi } from 'vitest';
import { typescript } from '../../../../extractors/typescript/index.js';
import { applyEdits } from '../../../../tree/tree.js';
import { describeFlavour, openForTest } from '../../../runtime/setup.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { serveRegistry } from './registry.js';

const json = JSON.stringify;

const tool = (version: string, day: string) => ({
  day,
  manifest: {
    name: 'tool',
    version,
    bin: 'cli.js',
    dependencies: { shop: '1' },
    scripts: { postinstall: 'echo yes >built' },
  },
  files: {
    'cli.js': `#!/usr/bin/env node\nconsole.log('tool ${version}', require('fs').readFileSync(__dirname + '/built', 'utf8').trim())`,
  },
});
const released = {
  day: '2020-01-01',
  manifest: { name: 'shop', version: '1.0.0' },
  files: { 'index.js': 'exports.postage=a=>a' },
};

const source = treeOf({
  'package.json': json({
    name: 'shop',
    workspaces: ['packages/*'],
    scripts: { test: 'node make.js && node --test', greet: 'yarn tool', prepare: 'exit 1' },
    devDependencies: { tool: '^1.0.0' },
  }),
  'make.js': "require('fs').writeFileSync('made.txt', require('@shop/core'))",
  'index.js': "module.exports = 'own shop'",
  'packages/core/package.json': json({ name: '@shop/core', version: '1.0.0' }),
  'packages/core/index.js': "module.exports = 'the solution'",
});

describeFlavour('bubblewrap', () => {
  test("an environment has the commit's packages, and the project's own lead to the workspace", async () => {
    const registry = await serveRegistry([
      released,
      tool('1.0.0', '2024-01-01'),
      tool('1.1.0', '2024-06-02'),
    ]);
    vi.stubEnv('npm_config_registry', registry);
    const [runtime, warn] = [await openForTest(), vi.fn()];
    const request = { tree: source, name: 'a/shop', tag: undefined, day: '2024-06-01', overrides: {}, warn };
    const record = await typescript.lock(runtime, request);
    expect(record.lock).not.toContain('127.0.0.1');
    const project = await typescript.open(runtime, record, { source, warn });

    const cut = applyEdits(
      source,
      treeOf({ 'packages/core/index.js': "module.exports = 'the cut'", 'node_modules/tool/cli.js': '' }),
    );
    const script = `cat made.txt; echo; node -p 'require("shop")'; yarn greet; mkdir node_modules/.cache
      touch node_modules/tool/x 2>/dev/null || echo read-only; grep -rlE 'the solution|127.0.0.1' ../installed/ || echo clean`;
    const { output } = await project.exec(cut, { argv: ['sh', '-ec', script] });
    expect(output.trim().split('\n')).toEqual([
      'the cut',
      'own shop',
      'tool 1.0.0 yes',
      'read-only',
      'clean',
    ]);

    const bodies = new Map([
      ['index.js::postage', ['return 2;']],
      ['index.js::newerThanTheRelease', ['return newerThanTheRelease;']],
    ]);
    expect(await project.findInstalledCopies(bodies)).toEqual(
      new Map([['index.js::postage', 'node_modules/shop/index.js']]),
    );
    expect(warn).not.toHaveBeenCalled();
  });

  test('a package that does not exist is named', async () => {
    vi.stubEnv('npm_config_registry', await serveRegistry([]));
    const request = { tree: source, name: 'a/shop', tag: undefined, overrides: {}, warn: vi.fn() };
    await expect(typescript.lock(await openForTest(), request)).rejects.toThrow(
      /^npm could not work out the packages: .*tool.*\nCheck that your registry/,
    );
  });
});
