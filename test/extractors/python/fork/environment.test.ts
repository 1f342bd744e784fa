import { afterAll, beforeAll, expect, test } from 'vitest';
import { forkingEnvironment } from '../../../../extractors/python/fork/environment.js';
import { probeCommand, pythonFiles } from '../../../../extractors/python/sandbox/probe.js';
import { openRuntime } from '../../../../runtime/machine/open.js';
import type { Command, CommandResult, Environment, Runtime } from '../../../../runtime/runtime.js';
import type { Tree } from '../../../../tree/tree.js';
import { describeFlavour, installOf } from '../../../runtime/setup.js';
import { treeOf } from '../../../support/git-fixtures.js';

/** Each notes the process that loaded it. */
const PACKAGES = {
  tidy: 'import random; dice = random.Random(); calls = []',
  threaded: 'import threading, time; threading.Thread(target=time.sleep, args=(60,), daemon=True).start()',
  holds_file: 'file = open(__file__)',
  warns: 'import warnings; warnings.warn("old", DeprecationWarning)',
  broken_early: 'assert os.getcwd().endswith("workspace")',
  uses_project: 'try: import shop\nexcept ImportError: shop = None',
  optional: 'try: import extra\nexcept ImportError: extra = None',
};

const INSTALL = `python3 -m venv --without-pip "$1"; cd "$1"/lib/python*/site-packages
${Object.entries(PACKAGES)
  .map(([name, code]) => `cat > ${name}.py <<'END'\nimport os; loader = os.getpid()\n${code}\nEND`)
  .join('\n')}`;

const RUN_CODE = 'def run(code): exec("import os, sys, signal, subprocess, time\\n" + code, {})\n';

describeFlavour('bubblewrap', () => {
  let runtime: Runtime;
  let environment: Environment;

  beforeAll(async () => {
    runtime = await openRuntime({});
    const bare = await runtime.provide('forks', installOf(INSTALL));
    const plan = { modules: Object.keys(PACKAGES), plugins: false, project: ['shop'] };
    environment = forkingEnvironment(bare, { ...plan, program: await pythonFiles('fork/server') });
  });
  afterAll(() => runtime.close());

  function run(code: string, files = {}, options: Partial<Command> = {}): Promise<CommandResult> {
    return environment.withSandbox({}, async (sandbox) => {
      const probe = { 'probe/featcarve_probe/code.py': RUN_CODE };
      await sandbox.write(treeOf({ ...probe, 'workspace/shop.py': '', ...files }));
      const env = { PYTHONPATH: `${sandbox.root}/workspace` };
      return sandbox.run({ argv: probeCommand(sandbox, 'code', code), cwd: 'workspace', env, ...options });
    });
  }
  const printed = async (code: string, files = {}) => (await run(code, files)).output.trim();
  const isPreloaded = (name: string) => `import ${name}; print(${name}.loader != os.getpid())`;

  test('a package is loaded once, unless a fork would find it in another state', async () => {
    const names = Object.keys(PACKAGES);
    const lines = await printed(
      `import warnings; warnings.simplefilter("ignore")\n${names.map(isPreloaded).join('\n')}`,
    );
    expect(names.filter((_, index) => lines.split('\n')[index] === 'True')).toEqual(['tidy', 'optional']);
    expect(await printed('import tidy; print(tidy.loader)')).toBe(
      await printed('import tidy; print(tidy.loader)'),
    );
  });

  test('a workspace that has a module which was looked for gets a new interpreter', async () => {
    const code = 'import optional; print(optional.extra.name)';
    expect(await printed(code, { 'workspace/extra.py': 'name = "ours"' })).toBe('ours');
    expect(await printed(isPreloaded('tidy'), { 'workspace/tidy/data.txt': '' })).toBe('True');
  });

  test('no memory, file, process or random number passes to the next run', async () => {
    const leave = `import tidy; tidy.calls.append(1); os.environ["LEFT"] = "1"
for path in ("left", "../left", "../home/left", "/tmp/left"): open(path, "w").close()
subprocess.Popen(["sleep", "987"], start_new_session=True)
print(tidy.loader, tidy.dice.random())`;
    const look = `import glob, tidy
sleeping = [path for path in glob.glob("/proc/*/cmdline") if open(path).read().startswith("sleep")]
print(tidy.loader, tidy.dice.random(), tidy.calls, os.getenv("LEFT"), sleeping,
      [path for path in ("left", "../left", "../home/left", "/tmp/left") if os.path.exists(path)])`;
    const [loader, number] = (await printed(leave)).split(' ');
    const [sameLoader, next, ...found] = (await printed(look)).split(' ');
    expect([sameLoader, ...found]).toEqual([loader, '[]', 'None', '[]', '[]']);
    expect(next).not.toBe(number);
  });

  test.each([
    ['shared memory', 'open("/dev/shm/left", "w")', 'os.listdir("/dev/shm") == []'],
    ["its parent's priority", 'os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)', 'os.nice(0) < 19'],
    ['a locked folder', 'os.makedirs("/tmp/a/b"); os.chmod("/tmp/a", 0)', 'os.listdir("/tmp") == []'],
  ])('nor does %s', async (_, leave, isClean) => {
    expect(await run(leave)).toMatchObject({ exitCode: 0 });
    expect(await printed(`print(${isClean})`)).toBe('True');
  });

  test('a shared sandbox keeps only the files that the next use would write, and only if they are intact', async () => {
    const names = ['same', 'edited', 'locked', 'linked', 'removed', 'renewed'];
    const files = Object.fromEntries(names.map((name) => [`workspace/${name}`, name]));
    const use = (expected: Tree, script: string) =>
      environment.withSandbox({ shared: true, expected }, async (sandbox) => {
        await sandbox.write(expected);
        return (await sandbox.run({ argv: ['sh', '-c', script], cwd: 'workspace' })).output;
      });
    const birth = 'stat -c "%i %w" same';
    const spoil =
      'echo more >> edited; chmod 400 locked; ln linked second; rm removed; mkdir made; touch made/a';
    const before = await use(treeOf({ ...files, 'workspace/old/unwanted': '' }), `${birth}; ${spoil}`);
    const look = `${birth}; for name in *; do echo "$(stat -c "%n %h" $name) $(test -w $name && cat $name)"; done`;

    const after = await use(treeOf({ ...files, 'workspace/renewed': 'new' }), look);
    const listed = names.sort().map((name) => `${name} 1 ${name === 'renewed' ? 'new' : name}\n`);
    expect(after).toBe(before + listed.join(''));
  });

  test('a run cannot read the memory of the process that it came from', async () => {
    expect(await printed('open(f"/proc/{os.getppid()}/mem", "rb")')).toMatch(/PermissionError/);
  });

  test('a run ends as a command would, and the next one works', async () => {
    expect(await run('print("out"); sys.exit(3)')).toMatchObject({ exitCode: 3, output: 'out\n' });
    expect(await run('os.abort()')).toMatchObject({ exitCode: 134 });
    expect(await run('', {}, { argv: ['absent-program'] })).toMatchObject({ exitCode: 127 });
    expect(await run('os.kill(-1, 9); time.sleep(99)')).toMatchObject({ exitCode: 137 });
    expect(await run('time.sleep(99)', {}, { timeoutMs: 100 })).toMatchObject({ status: 'timed-out' });
    expect(await printed(isPreloaded('tidy'))).toBe('True');
  });
});
