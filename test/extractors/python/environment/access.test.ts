import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageAccess } from '../../../../extractors/python/environment/install/access.js';
import { scratchFolder } from '../../../support/git-fixtures.js';

it("spells pip's settings for uv too, and lets a variable win over a file", () => {
  const folder = scratchFolder();
  const [config, certificate] = [join(folder, 'pip.conf'), join(folder, 'ca.pem')];
  writeFileSync(certificate, '');
  writeFileSync(config, `[global]\nindex-url = https://file.invalid\ncert = ${certificate}\n`);
  const { env, paths } = packageAccess({
    HOME: folder,
    PIP_CONFIG_FILE: config,
    PIP_INDEX_URL: 'https://variable.invalid',
  });
  expect(env).toMatchObject({ UV_DEFAULT_INDEX: 'https://variable.invalid', SSL_CERT_FILE: certificate });
  expect(paths).toContain(certificate);
});

it('passes on nothing but the way to packages', () => {
  const host = { PIP_CONFIG_FILE: '/dev/null', PIP_USER: '1', UV_PYTHON: '3.8', GITHUB_TOKEN: 'secret' };
  expect(packageAccess({ ...host, https_proxy: 'http://proxy.invalid' })).toEqual({
    env: { https_proxy: 'http://proxy.invalid' },
    paths: [],
  });
});
