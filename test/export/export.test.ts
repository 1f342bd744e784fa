import { cpSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { execa } from 'execa';
import { parquetReadObjects } from 'hyparquet';
import { parse as parseToml } from 'smol-toml';
import { beforeAll, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { packProject } from '../../dataset/files/variant-project.js';
import { createDataset } from '../../dataset/write/writer.js';
import { FORMAT_NAMES } from '../../export/formats/names.js';
import { type ExportOptions, exportTasks } from '../../index.js';
import { unpackTree } from '../../tree/archive.js';
import { readTree, writeTree } from '../../tree/disk.js';
import { diffTrees } from '../../tree/patch.js';
import { hashTree } from '../../tree/tree.js';
import { cli, cliJson, newFolder } from '../support/cli.js';
import { executable, setVariable, symlink, treeOf } from '../support/git-fixtures.js';
import { AREA, FAIL_TO_PASS, SCRATCH, SOLUTION, STATEMENT, shapesDataset, testbedOf } from './shapes.js';

const LEVEL_1 = { level: 1 } as const;

let shapes: string;
beforeAll(async () => {
  shapes = await shapesDataset();
});

function copyOfShapes() {
  const dir = newFolder();
  cpSync(shapes, dir, { recursive: true });
  return dir;
}

async function write(
  format: ExportOptions['format'],
  options: Partial<ExportOptions> = {},
  dataset = shapes,
) {
  const result = await exportTasks({ dataset, format, out: newFolder(), ...options });
  return { ...result, read: (...path: string[]) => readFileSync(join(result.dir, ...path), 'utf8') };
}

test.each(FORMAT_NAMES)(
  '%s carries the licence, and builds its images from no solution or hidden test',
  async (format) => {
    const { dir, tasks, read } = await write(format, format === 'harbor' ? {} : LEVEL_1);
    expect(read('licenses/acme__shapes.aaaaaaaa/LICENSE')).toBe('The terms.\n');
    expect(parseYaml(read('README.md').split('---\n')[1] ?? '').license).toEqual(['mit']);
    expect(tasks.map(({ id }) => id)).toEqual(format === 'harbor' ? [AREA, SCRATCH] : [AREA]);

    for (const { id, context, image } of tasks) {
      expect(read('images.txt')).toContain(`${image} ${context}\n`);
      const testbed = await testbedOf(join(dir, context));
      expect([...testbed.keys()]).toEqual(
        id === AREA
          ? ['LICENSE', 'src/shapes/__init__.py', 'src/shapes/_version.py', 'tests/test_name.py']
          : [],
      );
      for (const { bytes } of [...testbed.values(), ...(await readTree(join(dir, context))).values()])
        expect(bytes.toString()).not.toMatch(/side \* side|test_area/);
    }
  },
);

test('an install that reads the project gets it without the solution, at either level', async () => {
  const { dir, tasks, read } = await write('harbor', {}, await shapesDataset({ install: ['true'] }));
  for (const { context } of tasks) {
    expect(read(context, 'install/source/src/shapes/__init__.py')).toContain('NAME');
    for (const { bytes } of (await readTree(join(dir, context))).values())
      expect(bytes.toString()).not.toMatch(/side \* side|def test_area/);
  }
});

test("a repository's tasks share one archive, which holds the solution of none", async () => {
  const dataset = await createDataset(copyOfShapes());
  const files = await dataset.taskFiles(await dataset.task(AREA));
  const named = (text: string) => treeOf({ 'src/shapes/__init__.py': text });
  await dataset.writeTask({
    ...files,
    task: { ...files.task, id: AREA.replace('area', 'name') },
    goldPatch: await diffTrees(named(''), named('NAME = "shapes"\n')),
  });
  const { dir, tasks } = await write('swebench', LEVEL_1, dataset.dir);
  const [area = '', name = ''] = tasks.map(({ context }) => join(dir, context));
  expect(statSync(join(area, 'common.tar.gz')).ino).toBe(statSync(join(name, 'common.tar.gz')).ino);
  const code = async (context: string) => {
    const testbed = await testbedOf(context);
    return ['__init__.py', 'area.py'].map((file) => testbed.get(`src/shapes/${file}`)?.bytes.toString());
  };
  expect(await code(area)).toEqual(['NAME = "shapes"\n', undefined]);
  expect(await code(name)).toEqual(['', SOLUTION]);
  const common = await unpackTree(gunzipSync(readFileSync(join(area, 'common.tar.gz'))));
  expect([...common.keys()]).toEqual(['LICENSE', 'src/shapes/_version.py', 'tests/test_name.py']);
  // An image's name does not depend on what else is exported.
  expect((await write('swebench', LEVEL_1)).tasks[0]?.image).toBe(tasks[0]?.image);
});

test('a registry and a platform reach the images and the script that builds them', async () => {
  const choice = { registry: 'registry.invalid:5000/acme/', platform: 'linux/arm64' } as const;
  const [{ dir, tasks, read }, plain] = [
    await write('harbor', { ...LEVEL_1, ...choice }),
    await write('harbor', LEVEL_1),
  ];
  const [{ image, context } = { image: '', context: '' }] = tasks;
  expect(image).toMatch(/^registry.invalid:5000\/acme\/featcarve-task:[0-9a-f]{24}$/);
  expect(image).not.toContain(plain.tasks[0]?.image);
  expect(read('tasks', AREA, 'task.toml')).toContain(image);
  expect(read(context, 'Dockerfile').match(/^FROM --platform=linux\/arm64 /gm)).toHaveLength(2);

  const bin = newFolder();
  await writeTree(bin, treeOf({ docker: executable('#!/bin/sh\necho "$*"\n') }));
  const build = (from: string) =>
    execa(join(from, 'build-images.sh'), ['--push', '--pull'], {
      env: { PATH: `${bin}:${process.env.PATH}` },
      reject: false,
    });
  expect((await build(dir)).stdout.split('\n')).toEqual([
    expect.stringMatching(/^build .* --platform linux\/arm64 (?!.*--push).* --pull /),
    `push ${image}`,
  ]);
  expect(await build(plain.dir)).toMatchObject({ exitCode: 2, stdout: '' });
  for (const registry of ['https://ghcr.io', 'ghcr.io/Acme', 'a b', 'a\nb', ''])
    await expect(write('harbor', { registry })).rejects.toThrow('--registry must be');
});

test('Harbor runs the tests apart and offline, or says that it does not', async () => {
  const exported = async (verifier?: ExportOptions['verifier']) => {
    const result = await write('harbor', { ...LEVEL_1, verifier });
    const settings = parseToml(result.read('tasks', AREA, 'task.toml'));
    return { ...result, settings, files: readdirSync(join(result.dir, 'tasks', AREA, 'tests')) };
  };
  const apart = (environment: object) => ({
    artifacts: [{ source: '/testbed' }],
    verifier: { environment_mode: 'separate', environment },
  });
  const compose = await exported();
  expect(compose.settings).toMatchObject(apart({ docker_image: compose.tasks[0]?.image }));
  expect(parseYaml(compose.read('tasks', AREA, 'tests/docker-compose.yaml')).services.main.network_mode).toBe(
    'none',
  );
  const files = ['exam.json', 'test.sh'];
  expect(await exported('no-network')).toMatchObject({
    settings: apart({ network_mode: 'no-network' }),
    files,
  });
  const shared = await exported('shared');
  expect([shared.settings.verifier, shared.files]).toEqual([{ timeout_sec: expect.any(Number) }, files]);
  expect(shared.caveats).toContainEqual(expect.stringContaining("the agent's own container"));
});

test('links that would stop Harbor from copying a workspace are dropped first', async () => {
  const { verifier } = parseToml((await write('harbor', LEVEL_1)).read('tasks', AREA, 'task.toml'));
  const testbed = realpathSync(newFolder());
  const links = {
    'a/in': '../b.py',
    'a/beside': 'in',
    'a/up here': '../../b.py',
    'env/python': '/usr/bin/python3',
  };
  await writeTree(
    testbed,
    treeOf(Object.fromEntries(Object.entries(links).map(([path, to]) => [path, symlink(to)]))),
  );
  await execa('sh', ['-c', verifier.collect[0].command.replaceAll('/testbed', testbed)]);
  expect([...(await readTree(testbed)).keys()].sort()).toEqual(['a/beside', 'a/in']);
});

test.each([
  ['echo "=== reward 1 ==="', { 'reward.json': '{"reward": 1, "resolved": 1}\n', 'reward.txt': '1\n' }],
  [
    'echo "| === reward 1 ==="; echo "=== reward 0.25 ==="; exit 1',
    { 'reward.json': '{"reward": 0.25, "resolved": 0}\n', 'reward.txt': '0\n' },
  ],
  ['exit 1', { 'reward.json': '{"reward": 0, "resolved": 0}\n', 'reward.txt': '0\n' }],
  ['exit 137', {}],
  ['exit 2', {}],
])("Harbor's rewards, after a grader that does: %s", async (grader, expected) => {
  const logs = newFolder();
  writeFileSync(join(logs, 'reward.json'), '{"reward": 1}');
  const script = (await write('harbor', LEVEL_1))
    .read('tasks', AREA, 'tests/test.sh')
    .replace('/logs/verifier', '.')
    .replace(/output=\$\(.*/, () => `output=$(${grader})`);
  await execa('sh', ['-c', script], { cwd: logs, reject: false });
  const written = [...(await readTree(logs))].map(([name, { bytes }]) => [name, `${bytes}`]);
  expect(Object.fromEntries(written)).toEqual(expected);
});

test('the same dataset gives the same bytes', async () => {
  const [first, second] = [await write('swebench', LEVEL_1), await write('swebench', LEVEL_1)];
  expect(hashTree(await readTree(first.dir))).toBe(hashTree(await readTree(second.dir)));
  expect(first.read('tasks.jsonl')).toMatch(/^[\n -~]+$/);
});

test('a Harbor task has the statement of the spec level, its image and its own copy of the licence', async () => {
  const { tasks, read } = await write('harbor', { spec: 'fuzzy-1', level: 2 });
  expect(read('tasks', SCRATCH, 'instruction.md')).toBe('# Something about areas\n');
  expect(read('tasks', SCRATCH, 'licenses/LICENSE')).toBe('The terms.\n');
  expect(parseToml(read('tasks', SCRATCH, 'task.toml'))).toMatchObject({
    metadata: { spec: 'fuzzy-1', level: 2, license: 'MIT' },
    environment: { docker_image: tasks[0]?.image, workdir: '/testbed' },
  });
});

test('Parquet has lists, numbers and nulls, in the file that its card names for the split', async () => {
  const dataset = copyOfShapes();
  await writeTree(dataset, treeOf({ 'splits/my-own.txt': `${AREA}\n` }));
  const { dir, read } = await write('parquet', { split: 'my-own' }, dataset);
  const [{ split, path }] = parseYaml(read('README.md').split('---\n')[1] ?? '').configs[0].data_files;
  expect(split).toBe('my_own');
  expect(
    await parquetReadObjects({ file: new Uint8Array(readFileSync(join(dir, path))).buffer }),
  ).toMatchObject([
    {
      instance_id: AREA,
      level: 1,
      problem_statement: STATEMENT,
      fail_to_pass: FAIL_TO_PASS,
      flags: [],
      strength: null,
      variant_of: null,
      written_median: null,
    },
  ]);
});

test("every format names a variant's original and its dates, outside the statement and the image", async () => {
  const dataset = await createDataset(copyOfShapes());
  const files = await dataset.taskFiles(await dataset.task(AREA));
  const project = await dataset.repository(files.task.repo.dir);
  const [id, written] = ['variant', { first: '2024-01-01', median: '2024-02-02', last: '2024-03-03' }];
  const patches = { recallPatch: Buffer.alloc(0), controlPatch: Buffer.alloc(0) };
  await dataset.writeTask({
    ...files,
    task: {
      ...files.task,
      id,
      written: { ...written, commits: 3 },
      variant: { of: AREA, seed: 0, twists: [] },
    },
    variant: { ...(await packProject(project.source, project, [])), ...patches },
  });
  const exported = (format: ExportOptions['format']) => write(format, { ids: [id] }, dataset.dir);

  const row = { variant_of: AREA, written: JSON.stringify(written), problem_statement: STATEMENT };
  expect(JSON.parse((await exported('featurebench')).read('data/full.jsonl'))).toMatchObject(row);
  expect(JSON.parse((await exported('swebench')).read('tasks.jsonl'))).toMatchObject(row);
  const harbor = await exported('harbor');
  expect(parseToml(harbor.read('tasks', id, 'task.toml'))).toMatchObject({
    metadata: { variant_of: AREA, written },
  });
  for (const { bytes } of (await readTree(join(harbor.dir, harbor.tasks[0].context))).values())
    expect(bytes.toString()).not.toContain(AREA);
  const file = new Uint8Array(readFileSync(join((await exported('parquet')).dir, 'data/full.parquet')))
    .buffer;
  expect(await parquetReadObjects({ file })).toMatchObject([
    {
      variant_of: AREA,
      written_first: written.first,
      written_median: written.median,
      written_last: written.last,
    },
  ]);
});

test('says what it left out, and exports a rejected task only by name', async () => {
  const dataset = copyOfShapes();
  const { stdout } = await cli(['export', '--dataset', dataset, '--format', 'featurebench', '--out', 'out']);
  expect(stdout).toContain('1 task: FeatureBench installs a level-2 solution with pip');
  expect(stdout).toContain('an agent can fetch the upstream source');

  await cliJson(['curate', 'reject', AREA, '--dataset', dataset]);
  expect((await write('harbor', {}, dataset)).left_out).toEqual([
    { id: AREA, reason: 'a curator rejected it' },
  ]);
  expect((await write('harbor', { ids: [AREA] }, dataset)).tasks).toMatchObject([{ id: AREA }]);
});

test('a task whose fail-to-pass tests are all quarantined is left out', async () => {
  const dataset = copyOfShapes();
  writeFileSync(join(dataset, 'curation.yaml'), 'quarantine:\n  acme/shapes: [./tests/test_area.py]\n');
  await expect(write('harbor', {}, dataset)).rejects.toThrow('all of its fail-to-pass tests are quarantined');
});

test('of two exports into one folder, one is refused and the other is whole', async () => {
  const out = join(newFolder(), 'new');
  const both = await Promise.allSettled([write('harbor', { out }), write('swebench', { out })]);
  expect(both.flatMap((each) => (each.status === 'rejected' ? each.reason.message : []))).toEqual([
    expect.stringContaining('is not empty'),
  ]);
  const alone = await write(JSON.parse(readFileSync(join(out, 'export.json'), 'utf8')).target);
  expect(readdirSync(out)).toEqual(readdirSync(alone.dir));
});

test('a patch that is not UTF-8 goes whole to Harbor, and to no format that holds text', async () => {
  const dataset = await shapesDataset({}, Buffer.from('# caf\xe9\n', 'latin1'));
  const { dir } = await write('harbor', LEVEL_1, dataset);
  expect(readFileSync(join(dir, 'tasks', AREA, 'solution/gold.patch'), 'latin1')).toContain('+# caf\xe9\n');
  expect((await write('swebench', {}, dataset)).left_out).toEqual([
    { id: AREA, reason: expect.stringContaining('not UTF-8') },
  ]);
});

test('variables stay text in a Dockerfile, and a passed-on value is written nowhere', async () => {
  setVariable('SHAPES_TOKEN', 'secret-4711');
  const env = { MOTTO: 'it\'s "$HOME" \\', POEM: 'one\nRUN two' };
  const dataset = await shapesDataset({ env, pass_env: ['SHAPES_TOKEN'] });
  const { dir, read, caveats } = await write('harbor', LEVEL_1, dataset);
  expect(read('tasks', AREA, 'environment/Dockerfile').split('\n').at(-2)).toBe(
    String.raw`ENV PYTHONPATH="/testbed/src" PYTHONHASHSEED="0" MOTTO="it's \"\$HOME\" \\"`,
  );
  expect(caveats).toContainEqual(expect.stringContaining('needs SHAPES_TOKEN'));
  for (const { bytes } of (await readTree(dir)).values()) expect(bytes.includes('secret-4711')).toBe(false);
});

test('build-images.sh builds every image with the certificate, also after one has failed', async () => {
  const { dir, tasks } = await write('swebench');
  const bin = newFolder();
  const docker =
    '#!/bin/sh\nfor context; do :; done\necho "$4 $(cat "$context/install/certificate.pem")"\nexit 1\n';
  await writeTree(bin, treeOf({ docker: executable(docker), 'mirror.pem': 'ours' }));
  const env = { PATH: `${bin}:${process.env.PATH}`, PIP_CERT: join(bin, 'mirror.pem') };
  const { stdout, exitCode } = await execa(join(dir, 'build-images.sh'), { env, reject: false });
  expect([exitCode, ...stdout.split('\n')]).toEqual([1, ...tasks.map(({ image }) => `${image} ours`)]);
  expect([...(await readTree(dir)).keys()].filter((path) => path.endsWith('.pem'))).toEqual([]);
});

test('bad input writes nothing, and a failure half way leaves nothing', async () => {
  const out = newFolder();
  await expect(write('featurebench', { out, level: 2 })).rejects.toThrow(/no task to export: Feature/);
  await expect(write('harbor', { out, baseImage: 'python\nRUN x' })).rejects.toThrow(/is no image name/);

  const dataset = copyOfShapes();
  rmSync(join(dataset, 'tasks', SCRATCH, 'specs/full.md'));
  await expect(write('harbor', { out }, dataset)).rejects.toThrow(/full\.md is missing/);
  expect(readdirSync(out)).toEqual([]);

  writeFileSync(join(out, 'mine.txt'), '');
  await expect(write('harbor', { out })).rejects.toThrow(/is not empty/);
  expect(readdirSync(out)).toEqual(['mine.txt']);
});
