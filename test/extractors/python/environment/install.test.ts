import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import Docker from 'dockerode';
import { afterAll, beforeAll, expect, inject, it, vi } from 'vitest';
import { openEnvironment } from '../../../../extractors/python/environment/open.js';
import { resolveEnvironment } from '../../../../extractors/python/environment/resolve.js';
import { pytestRunner } from '../../../../extractors/python/pytest/runner.js';
import type { PythonEnvironment, PythonOverrides } from '../../../../extractors/python/settings/schema.js';
import { openRuntime } from '../../../../runtime/machine/open.js';
import type { Environment, Runtime } from '../../../../runtime/runtime.js';
import type { Tree } from '../../../../tree/tree.js';
import { describeFlavour, openForTest, ourLabel, shell } from '../../../runtime/setup.js';
import { treeOf } from '../../../support/git-fixtures.js';
import { FEATURE, gadget, releases } from './gadget.js';
import { PASSWORD, type PackageIndex, startIndex } from './package-index.js';

const certificate = join(inject('runFolder'), 'company-authority.pem');
const warn = () => {};
let index: PackageIndex;

beforeAll(async () => {
  index = await startIndex();
  await Promise.all(releases.map(index.publish));
  writeFileSync(certificate, rootCertificates.join('\n'));
  return index.close;
});

function useIndex() {
  vi.stubEnv('PIP_CONFIG_FILE', '/dev/null');
  vi.stubEnv('PIP_INDEX_URL', index.url);
  vi.stubEnv('PIP_CERT', certificate);
  for (const name of ['PIP_EXTRA_INDEX_URL', 'UV_EXTRA_INDEX_URL', 'UV_INDEX']) vi.stubEnv(name, undefined);
}

function resolve(runtime: Runtime, tree: Tree, overrides: PythonOverrides = {}) {
  return resolveEnvironment(runtime, {
    tree,
    name: 'project',
    tag: 'v2.5.0',
    day: undefined,
    overrides,
    warn,
  });
}

async function expectPassing(environment: Environment, record: PythonEnvironment, tree: Tree, count: number) {
  const limits = { runSeconds: 120, testSeconds: 60 };
  const { results, log } = await pytestRunner(environment, record).run(tree, { limits });
  expect(
    [...results.values()].map(({ outcome }) => outcome),
    log,
  ).toEqual(Array(count).fill('passed'));
}

for (const flavour of ['bubblewrap', 'docker'] as const) {
  describeFlavour(flavour, () => {
    let runtime: Runtime;
    let record: PythonEnvironment;
    let environment: Environment;
    const run = (script: string, ...args: string[]) =>
      environment.withSandbox({}, (sandbox) => shell(sandbox, script, ...args));

    beforeAll(async () => {
      useIndex();
      runtime = await openRuntime({});
      record = await resolve(runtime, gadget);
      await index.publish({ name: 'spring', version: '2.0', files: { 'spring.py': 'works = False\n' } });
      ({ environment } = await openEnvironment(runtime, record, { source: gadget, warn }));
    });
    afterAll(async () => {
      rmSync(join(index.folder, 'spring-2.0-py3-none-any.whl'), { force: true });
      await runtime.close();
    });

    it('locks the dependencies, but no copy of the project and no installer', () => {
      expect(record.lock.replace(/^(exceptiongroup|tomli|typing-extensions)==.*\n/gm, '')).toMatch(
        /^iniconfig==\S+\npackaging==\S+\npluggy==\S+\npytest==8\.3\.5\nspring==1\.0\ntestkit==1\.0\n$/,
      );
      expect(record.settings).toMatchObject({
        project: { name: 'gadget', version: '2.5.0' },
        import_roots: ['src'],
      });
    });

    it('keeps the version file of the build, and none of its litter', () => {
      expect([...record.generated.keys()]).toEqual(['src/gadget/_version.py']);
    });

    it('runs the workspace, with its metadata, commands and locked versions', () =>
      expectPassing(environment, record, gadget, 7));

    it('leaves no copy of the project and no setting of the install', async () => {
      const words = [FEATURE, PASSWORD, new URL(index.url).host, certificate];
      const patterns = words.flatMap((word) => ['-e', word]);
      expect(await run('grep -rlF "$@" /featcarve-env /featcarve /tmp || true', ...patterns)).toBe('');
      expect(await run('grep -rlF "works = True" /featcarve-env')).toContain('spring.py');
      const images = flavour === 'docker' ? await describeImages() : [];
      const stored = JSON.stringify([record, images, await run('env')]);
      for (const word of words) expect(stored).not.toContain(word);
      expect(await run('test ! -e "$1"', certificate)).toBe('');
    });

    it("hides the interpreter's own pip and setuptools", async () => {
      const script = `
        homes=$(python -c 'import sys; print(sys.base_prefix)')/lib
        find $homes/python3* /usr/share/python-wheels -iname 'pip-*' -o -name _vendor 2>/dev/null || true`;
      expect(await run(script)).toBe('');
    });
  });
}

async function describeImages() {
  const docker = new Docker();
  const images = (await docker.listImages({ filters: ourLabel() })).map(({ Id }) => docker.getImage(Id));
  expect(images.length).toBeGreaterThan(1);
  return Promise.all(images.flatMap((image) => [image.inspect(), image.history()]));
}

describeFlavour('plain', () => {
  beforeAll(useIndex);
  const suite = { 'thing.py': '', 'test_thing.py': 'import thing\n\ndef test_it():\n    import spring\n' };

  it("runs the user's install commands with pip and a folder of wheels, then takes pip away", async () => {
    const runtime = await openForTest();
    const variables = { FEATCARVE_UV: '0', PIP_NO_INDEX: '1', PIP_FIND_LINKS: index.folder };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    try {
      const source = treeOf({ ...suite, 'requirements.txt': 'unpublished\n' });
      const record = await resolve(runtime, source, { install: ['pip install spring'] });
      expect(record.lock).toContain('spring==1.0');
      const { environment } = await openEnvironment(runtime, record, { source, warn });
      await expectPassing(environment, record, source, 1);
      const prefix = await environment.withSandbox({}, async (sandbox) => sandbox.prefix);
      expect(readdirSync(prefix, { recursive: true }).filter((path) => /\bpip3?\b/.test(`${path}`))).toEqual(
        [],
      );
    } finally {
      for (const name of Object.keys(variables)) vi.stubEnv(name, undefined);
    }
  });

  it.each([
    ['at once', 'import pkg_resources\n'],
    [
      'for one name',
      'def __getattr__(name):\n    if name == "old":\n        import pkg_resources\n    raise AttributeError\n',
    ],
  ])('adds setuptools for a dependency that imports it %s, without declaring it', async (when, code) => {
    const name = `relic${when.length}`;
    await index.publish({ name, version: '1.0', files: { [`${name}.py`]: code } });
    const tree = treeOf({ ...suite, 'thing.py': `from ${name} import old\n`, 'requirements.txt': name });
    expect((await resolve(await openForTest(), tree)).lock).toContain('setuptools==80.8.0');
  });

  it.each([
    [
      'a build that fails',
      { ...suite, 'setup.py': 'import setuptools\nraise RuntimeError("libfoo is missing")\n' },
      /^Could not build the project: RuntimeError: libfoo is missing\nIf the tests run without that build/,
    ],
    [
      'a dependency that does not exist',
      { ...suite, 'requirements.txt': 'unpublished\n' },
      /^Could not install unpublished: .*unpublished.*\nIf it is on a private index/,
    ],
    ['no Python files', { 'main.go': '' }, /^The repository has no Python files/],
    ['no tests', { 'thing.py': '' }, /^No tests found/],
    [
      'broken settings',
      { ...suite, 'pyproject.toml': '[project\n' },
      /^pyproject.toml is not valid TOML at line 1/,
    ],
  ])('explains %s', async (_, files, message) => {
    const error = await resolve(await openForTest(), treeOf(files)).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain(PASSWORD);
  });

  it.each([
    ['3.12.99', /^Python 3.12.99 was not found in this machine, which has 3\./],
    ['/no/such/python', /^Python "\/no\/such\/python" was not found/],
    ['2.7', /^Python 2.7 is not supported/],
  ])('explains that Python %s is not to be had', async (python, message) => {
    await expect(resolve(await openForTest(), treeOf(suite), { python })).rejects.toThrow(message);
  });
});
