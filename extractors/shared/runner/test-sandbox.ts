import { posix } from 'node:path';
import { FeatcarveError } from '../../../base/errors.js';
import type { CommandResult, Environment, Sandbox } from '../../../runtime/runtime.js';
import { applyEdits, type Tree } from '../../../tree/tree.js';
import { CountReader } from './counts.js';
import type { ProcessRequest, TestLauncher } from './launcher.js';
import { scrubber, WORKSPACE_FOLDER } from './workspace.js';

export interface EndedProcess {
  exit: CommandResult;
  /** The files of its output folder. */
  output: Tree;
  /** What it printed, without the counts. */
  printed: string;
  /** Must be applied to any of its text that is kept. */
  scrub(text: string): string;
}

/** A sandbox with a project in it, in which test processes run one after another. */
export interface TestSandbox {
  /** Runs one process under the run's time limit. */
  launch(request: ProcessRequest): Promise<EndedProcess>;
  /** Whether anything has run in it. */
  isUsed(): boolean;
  /** Gives the workspace a new path. */
  moveWorkspace(): Promise<void>;
  read: Sandbox['read'];
}

export async function withTestSandbox<T>(
  environment: Environment,
  launcher: TestLauncher,
  tree: Tree,
  work: (sandbox: TestSandbox) => Promise<T>,
): Promise<T> {
  // They go with the first process's own files, to save a round trip.
  let unsent = await launcher.files(tree);
  let folder = WORKSPACE_FOLDER;
  let [processes, moves] = [0, 0];

  return environment.withSandbox({ shared: !launcher.isUntrusted, expected: unsent }, (sandbox) => {
    async function send(files: Tree): Promise<void> {
      await sandbox.write(applyEdits(unsent, files));
      unsent = new Map();
    }

    async function launch(request: ProcessRequest): Promise<EndedProcess> {
      const { root, prefix } = sandbox;
      const [workspace, output] = [`${root}/${folder}`, `output-${processes++}`];
      const { onCount, earlier, limits } = request;
      const ended = earlier?.size ?? 0;
      const counts = onCount && new CountReader((done, total) => onCount(ended + done, ended + total));
      const paths = { root, workspace, output: `${root}/${output}` };
      const marked = { ...request, progressMark: counts?.mark };
      const { files, cwd, ...command } = launcher.command(marked, paths, tree);

      await send(files);
      const exit = await sandbox.run({
        ...command,
        cwd: posix.join(folder, cwd),
        timeoutMs: limits.runSeconds * 1000,
        onOutput: counts?.onOutput,
      });
      const labels = { '<workspace>': workspace, '<env>': prefix, '<sandbox>': root };
      const scrub = scrubber(launcher.settings, labels);
      return {
        exit,
        output: await sandbox.read(output),
        printed: counts?.withoutCounts(exit.output) ?? exit.output,
        scrub: (text) => launcher.scrub?.(scrub(text)) ?? scrub(text),
      };
    }

    async function moveWorkspace(): Promise<void> {
      if (unsent.size > 0) await send(new Map());
      // Every sandbox takes the same paths, since compilers keep their output by path.
      const next = `${WORKSPACE_FOLDER}-${++moves}`;
      const moved = await sandbox.run({ argv: ['mv', folder, next], cwd: '.' });
      if (moved.status !== 'exited' || moved.exitCode !== 0)
        throw new FeatcarveError(`The tests damaged their own workspace: ${moved.output.trim()}`);
      folder = next;
    }

    return work({ launch, isUsed: () => processes > 0, moveWorkspace, read: (path) => sandbox.read(path) });
  });
}
