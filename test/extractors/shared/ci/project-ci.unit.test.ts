import { expect, it } from 'vitest';
import type { CiConventions } from '../../../../extractors/shared/ci/conventions.js';
import { readCi } from '../../../../extractors/shared/ci/project-ci.js';
import { readText } from '../../../../extractors/shared/config/files.js';
import { findTestSetup } from '../../../../extractors/shared/environment/test-setup.js';
import { treeOf } from '../../../support/git-fixtures.js';

const node: CiConventions = {
  name: 'node',
  matrixKey: /^node/,
  testCommands: ['npm test'],
  expand(tree, { words: [program, ...args] }, usual) {
    if (program !== 'npm') return usual;
    const { scripts } = JSON.parse(readText(tree, 'package.json') ?? '{}');
    return { script: { script: scripts[args.at(-1) ?? ''] ?? '' } };
  },
  isTest: ({ words }) => words[0] === 'vitest',
  setupCommand: (words) => (words[0] === 'tsc' ? words : undefined),
  toolVariable: /^NPM_/,
  requiredVariables: () => ({}),
  settingsFile: /^knexfile\.js$/,
  databaseUser: /user: '(\w+)'/g,
};

const WORKFLOW = `
jobs:
  test:
    strategy: { matrix: { node: ['22'] } }
    services: { db: { image: postgres } }
    env: { NPM_TOKEN: x, DB_HOST: db }
    steps: [{ run: npm run build }, { run: make check }]`;

it('reads the CI of any language that gives its conventions', () => {
  const tree = treeOf({
    '.github/workflows/ci.yml': WORKFLOW,
    Makefile: 'check:\n\tnpm test',
    'package.json': JSON.stringify({ scripts: { build: 'tsc --build', test: 'TZ=UTC vitest run' } }),
    'knexfile.js': "export default { user: 'shop' };",
  });
  const project = { tree, folder: '.', files: [...tree.keys()] };
  const ci = readCi(project, node);
  expect(ci).toMatchObject({ test: { words: ['vitest', 'run'] }, versions: ['22'] });
  expect(findTestSetup({ kind: 'docker' }, project, ci, node, { overrides: {}, warn: expect.fail })).toEqual({
    services: [{ name: 'postgresql', port: 5432, users: ['shop'], databases: [] }],
    variables: { DB_HOST: '127.0.0.1', TZ: 'UTC' },
    setup: ['tsc --build'],
  });
});
