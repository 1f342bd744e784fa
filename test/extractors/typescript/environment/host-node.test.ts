import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { chooseOnHost } from '../../../../extractors/typescript/environment/install/host-node.js';
import { scratchFolder } from '../../../support/git-fixtures.js';

/** A machine with only the running Node.js, and perhaps a micromamba that does this. */
function machine(micromamba?: string) {
  const folder = scratchFolder();
  const variables = {
    PATH: folder,
    HOME: folder,
    NVM_DIR: folder,
    FEATCARVE_CACHE: folder,
    FEATCARVE_NODE_DOWNLOAD: '',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  if (micromamba)
    writeFileSync(join(folder, 'micromamba'), `#!/bin/sh\nPATH=/usr/bin:/bin\n${micromamba}`, {
      mode: 0o755,
    });
  return folder;
}

test('a Node.js that the machine lacks is downloaded once', async () => {
  const folder = machine(`echo "$*" >>"$HOME/calls"; mkdir -p "$5/bin"
printf '#!/bin/sh\\necho 98.1.0; echo "$0"' >"$5/bin/node"; chmod +x "$5/bin/node"`);
  for (const preference of [{ majors: [98] }, { majors: [], demanded: 'v98' }])
    expect(await chooseOnHost(preference, vi.fn())).toMatchObject({
      version: '98.1.0',
      path: join(folder, 'node/v98/bin/node'),
    });
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toMatch(/^create .* conda-forge nodejs=98\n$/);
});

test("a failed download is a warning, and the project gets the machine's", async () => {
  machine('echo no such version; exit 1');
  const warn = vi.fn();
  expect((await chooseOnHost({ majors: [98] }, warn)).version).toBe(process.versions.node);
  expect(warn.mock.calls).toEqual([['Node.js 98 could not be downloaded: no such version']]);
});

test("the user's own choice is never replaced", async () => {
  machine();
  await expect(chooseOnHost({ majors: [], demanded: '98' }, vi.fn())).rejects.toThrow(
    /no Node.js 98 .* micromamba/,
  );
});
