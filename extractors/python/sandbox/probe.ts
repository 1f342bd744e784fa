import { FeatcarveError } from '../../../base/errors.js';
import { packagePath } from '../../../base/locations.js';
import { oncePer } from '../../../base/once-per.js';
import type { Command, Environment } from '../../../runtime/runtime.js';
import { readTree } from '../../../tree/disk.js';
import { applyEdits, nestTree, type Tree, textFile } from '../../../tree/tree.js';

/** The folder of a sandbox that holds the probe and its input. */
export const PROBE_FOLDER = 'probe';

/** The Python package that runs inside the repository's interpreter, at its paths in a sandbox. */
export const probeFiles = oncePer(async () =>
  nestTree(`${PROBE_FOLDER}/featcarve_probe`, await pythonFiles('featcarve_probe')),
);

/** The Python source that featcarve ships in a folder of `extractors/python`. */
export async function pythonFiles(folder: string): Promise<Tree> {
  const files = await readTree(packagePath('extractors/python', folder));
  return new Map([...files].filter(([path]) => path.endsWith('.py')));
}

// The probe's folder replaces the current one on the path, so that no file of the workspace stands in for it.
const LAUNCH = `
import importlib, sys
folder, module, *arguments = sys.argv[1:]
sys.path[0], sys.argv[:] = folder, ["pytest"]
probe = importlib.import_module("featcarve_probe." + module)
del sys.path[0]
probe.run(*arguments)
`;

/** The command that calls `run` in one of the probe's modules. */
export function probeCommand({ root }: { root: string }, module: string, ...args: string[]): string[] {
  return ['python', '-B', '-c', LAUNCH, `${root}/${PROBE_FOLDER}`, module, ...args];
}

/** What follows `python -c` in a probe's command that runs on a workspace. The others need no package. */
export function forkedPart({ argv, env }: Command): readonly string[] | undefined {
  const start = argv.indexOf(LAUNCH);
  return argv[0] === 'python' && start > 0 && env?.PYTHONPATH !== undefined ? argv.slice(start) : undefined;
}

export interface ProbeJob {
  module: string;
  /** Files for the sandbox's root, whose path the module is given. */
  input: Tree;
  /** What is being done, for the error if it fails. */
  purpose: string;
  /** False in grading, where no sandbox shares anything. */
  shared?: boolean;
}

/** Runs one of the probe's modules that needs no workspace, and gives the files that it wrote. */
export async function askProbe(
  environment: Environment,
  { module, input, purpose, shared = true }: ProbeJob,
): Promise<Tree> {
  const files = applyEdits(input, await probeFiles());
  return environment.withSandbox({ shared }, async (sandbox) => {
    await sandbox.write(files);
    const result = await sandbox.run({ argv: probeCommand(sandbox, module, sandbox.root), cwd: '.' });
    if (result.status === 'exited' && result.exitCode === 0) return sandbox.read('out');
    throw new FeatcarveError(`Python could not ${purpose}: ${result.output.trim().split('\n').at(-1)}`);
  });
}

/** Source files as the probe's modules expect them. */
export function listed(files: Tree): Tree {
  return new Map([...nestTree('files', files), ['files.json', textFile(JSON.stringify([...files.keys()]))]]);
}
