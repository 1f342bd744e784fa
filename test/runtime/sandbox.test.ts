import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openRuntime } from '../../runtime/machine/open.js';
import type { Command, CommandResult, Environment, Runtime, Sandbox } from '../../runtime/runtime.js';
import { nestTree, type TreeFile, textFile } from '../../tree/tree.js';
import { describeEachFlavour, installOf, scratchFolder, serve, shell } from './setup.js';

/** Leaves a process outside the group, which holds our pipes and a lock for as long as it lives. */
const LEAVE_CHILD = `setsid flock lock sh -c 'touch held; sleep 600' & until [ -e held ]; do sleep 0.02; done`;
const onLinux = process.platform === 'linux';

describeEachFlavour((flavour) => {
  let runtime: Runtime;
  let environment: Environment;
  const use = <T>(work: (sandbox: Sandbox) => Promise<T>): Promise<T> =>
    environment.withSandbox({ shared: true }, work);
  const run = (argv: string[], rest: Partial<Command> = {}): Promise<CommandResult> =>
    use((sandbox) => sandbox.run({ argv, cwd: '.', ...rest }));

  beforeAll(async () => {
    runtime = await openRuntime({});
    environment = await runtime.provide(
      'tools',
      installOf('mkdir "$1/bin"; echo "echo hello" >"$1/bin/greet"; chmod +x "$1/bin/greet"'),
    );
  });
  afterAll(() => runtime.close());

  test('says whether it isolates', () => {
    expect(runtime.kind).toBe(flavour === 'docker' ? 'docker' : 'local');
    expect(runtime.notIsolated).toEqual(
      flavour === 'plain' ? expect.stringContaining('can reach your files') : undefined,
    );
  });

  test('runs installed programs, and gives the exit code and both streams', async () => {
    const seen = { stdout: '', stderr: '' };
    const result = await run(['sh', '-c', 'greet; cat; echo oops >&2; exit 3'], {
      onOutput: (stream, chunk) => {
        seen[stream] += chunk;
      },
    });
    expect(result).toMatchObject({ status: 'exited', exitCode: 3 });
    expect(result.output.split('\n').sort()).toEqual(['', 'hello', 'oops']);
    expect(seen).toEqual({ stdout: 'hello\n', stderr: 'oops\n' });
  });

  test('passes arguments as text', async () => {
    expect((await run(['printf', '[%s]', '$(id)', 'a b', '', '*', '--x'])).output).toBe(
      '[$(id)][a b][][*][--x]',
    );
  });

  test('gives 127 for a missing program or folder, and 128 plus a fatal signal', async () => {
    expect(await run(['no-such-program'])).toMatchObject({
      exitCode: 127,
      output: expect.stringContaining('no-such-program'),
    });
    expect(await run(['true'], { cwd: 'nowhere' })).toMatchObject({ exitCode: 127 });
    expect(await run(['sh', '-c', 'kill -9 $$'])).toMatchObject({ exitCode: 137, output: '' });
  });

  test("sets fixed variables and none of the user's", () =>
    use(async (sandbox) => {
      vi.stubEnv('USERS_TOKEN', 'secret');
      const { output } = await sandbox.run({ argv: ['env'], cwd: 'home', env: { EXTRA: 'a=b c' } });
      const home = `${sandbox.root}/home`;
      const fixed = ['TZ=UTC', 'LANG=C.UTF-8', 'LC_ALL=C.UTF-8', 'COLUMNS=80', 'LINES=24', 'USER=nobody'];
      expect(output.split('\n')).toEqual(
        expect.arrayContaining([...fixed, `HOME=${home}`, `PWD=${home}`, 'EXTRA=a=b c']),
      );
      expect(output).not.toContain('secret');
    }));

  test('keeps both ends of a flood, as valid text', async () => {
    // Both streams mark their ends, since either may be read first or last.
    const { output } = await run([
      'sh',
      '-c',
      'echo first; echo first >&2; yes é🙂 | head -n 400000 >&2 & yes 語 | head -n 400000; wait; echo last; echo last >&2',
    ]);
    expect(output).toMatch(/\n\[\.\.\. \d+ bytes cut \.\.\.\]\n/);
    expect(output).toContain('first\n');
    expect(output).toContain('last\n');
    expect(output).not.toContain('\uFFFD');
    expect(Buffer.byteLength(output)).toBeLessThan(201_000);
  });

  test('moves files in and out', () =>
    use(async (sandbox) => {
      const files = new Map<string, TreeFile>([
        [`données/${'n'.repeat(120)}`, { bytes: Buffer.from([0, 255]), mode: 'file' }],
        ['run', { bytes: Buffer.from('echo made >données/new'), mode: 'executable' }],
        ['link', { bytes: Buffer.from('run'), mode: 'symlink' }],
      ]);
      await sandbox.write(nestTree('a b/work', files));
      await shell(sandbox, 'cd "a b/work"; ./link; mkfifo pipe');
      expect(await sandbox.read('a b/work')).toEqual(
        new Map([...files, ['données/new', textFile('made\n')]]),
      );
      expect((await sandbox.read('.')).has('a b/work/run')).toBe(true);
      for (const folder of ['missing', 'a b/work/run', 'a b/work/run/below'])
        expect(await sandbox.read(folder)).toEqual(new Map());
      await expect(sandbox.read('../x')).rejects.toThrow('inside its folder');
      await expect(sandbox.write(new Map([['../x', textFile('')]]))).rejects.toThrow('inside its folder');
    }));

  test('does not follow a symlink that a command left', () =>
    use(async (sandbox) => {
      await shell(sandbox, 'ln -s "$1" out', sandbox.prefix);
      expect(await sandbox.read('out')).toEqual(new Map());
      await sandbox.write(new Map([['out/bin/greet', textFile('echo changed')]]));
      expect(await shell(sandbox, 'greet')).toBe('hello\n');
    }));

  test('starts fresh, but for the cache of shared sandboxes', async () => {
    await use(async (sandbox) => {
      await sandbox.write(new Map([['cache/written', textFile('1')]]));
      await shell(
        sandbox,
        'mkdir -p .a/b; touch .a/b/c home/x "$TMPDIR/x"; chmod 0 .a/b .a; printf 2 >cache/made',
      );
    });
    const list = 'find . "$TMPDIR" -mindepth 1 ! -path "./cache*"';
    await use(async (sandbox) => {
      expect(await shell(sandbox, list)).toBe('./home\n');
      expect(Object.fromEntries(await sandbox.read('cache'))).toEqual({
        written: textFile('1'),
        made: textFile('2'),
      });
    });
    await environment.withSandbox({}, async (sandbox) => {
      expect(await shell(sandbox, list)).toBe('./home\n');
      expect(await sandbox.read('cache')).toEqual(new Map());
    });
  });

  test('keeps sandboxes that are open at once apart', () =>
    use(async (first) => {
      await shell(first, 'touch mine "$TMPDIR/mine"');
      expect(await use((second) => shell(second, 'find . "$TMPDIR" -name mine'))).toBe('');
    }));

  test.runIf(onLinux).each([
    ['exits', 'exit 0', { status: 'exited', exitCode: 0 }],
    ['kills its own group', 'kill -9 0', { status: 'exited', exitCode: 137 }],
    ['times out', 'echo waiting; sleep 600', { status: 'timed-out' }],
  ])('leaves no process when a command %s', (_, ending, expected) =>
    use(async (sandbox) => {
      const timeoutMs = expected.status === 'timed-out' ? 1500 : undefined;
      expect(
        await sandbox.run({ argv: ['sh', '-c', `${LEAVE_CHILD}; ${ending}`], cwd: '.', timeoutMs }),
      ).toMatchObject(expected);
      await shell(sandbox, 'flock -n lock true');
    }),
  );

  test('takes any time limit', async () => {
    expect(await run(['sleep', '600'], { timeoutMs: 1 })).toMatchObject({ status: 'timed-out' });
    expect(await run(['true'], { timeoutMs: 2 ** 40 })).toMatchObject({ exitCode: 0 });
  });

  test.skipIf(flavour === 'plain')('shuts commands off from the host', async () => {
    const secret = join(scratchFolder(), 'secret');
    writeFileSync(secret, '');
    const port = await serve((_, response) => response.end());
    await use(async (sandbox) => {
      expect(await shell(sandbox, 'id -u; pwd; echo $TMPDIR; grep CapEff /proc/self/status')).toBe(
        `65534\n/featcarve\n/tmp\nCapEff:\t${'0'.repeat(16)}\n`,
      );
      await shell(sandbox, '[ ! -e "$1" ]', secret);
      expect(await shell(sandbox, '! touch "$1/x"', sandbox.prefix)).toContain('Read-only');
      // Refused rather than unreachable: the sandbox has a loopback of its own.
      expect(await shell(sandbox, '! (: >"/dev/tcp/127.0.0.1/$1")', `${port}`)).toContain('refused');
    });
  });
});
