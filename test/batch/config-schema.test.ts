import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../base/locations.js';
import { readConfig } from '../../batch/config.js';
import { configJsonSchema } from '../../batch/config-schema.js';
import { requestSchema } from '../../pipeline/job/settings.js';
import { scratchFolder } from '../support/git-fixtures.js';

const schema = JSON.parse(readFileSync(packagePath('repos.schema.json'), 'utf8'));
const editorAccepts = new Ajv({ allowUnionTypes: true }).compile(schema);

test('repos.schema.json is what `npm run schema` writes', () => {
  expect(schema).toEqual(configJsonSchema);
});

test('the JSON Schema has the keys that are read', () => {
  expect(Object.keys(schema.definitions.repository.properties).sort()).toEqual(
    Object.keys(requestSchema.shape).sort(),
  );
});

test.for([
  [readFileSync(packagePath('repos.yaml'), 'utf8'), true],
  ['- a/b\n- repo: c/d\n  ref: 1234567\n  python: 3.10\n  timeout: 60\n  subdir:', true],
  ['repos:\n  repo: a/b\n  apt: gcc make\n  env: {CI: true}\n  pytest_args: [-n, 0]', true],
  ['repos: []', false],
  ['- ref: main', false],
  ['- repo: a/b\n  pyton: 3.9', false],
  ['- repo: a/b\n  timeout: 5m', false],
  ['- repo: a/b\n  env: [A]', false],
] as const)('an editor and featcarve agree on config %#', async ([text, isValid]) => {
  const path = join(scratchFolder(), 'repos.yaml');
  writeFileSync(path, text);
  const isRead = await readConfig(path).then(Boolean, () => false);
  expect([editorAccepts(parse(text)), isRead]).toEqual([isValid, isValid]);
});
