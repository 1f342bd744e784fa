import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { FeatcarveError } from '../../../base/errors.js';
import { packagePath } from '../../../base/locations.js';
import type { Environment, Sandbox } from '../../../runtime/runtime.js';
import { applyEdits, nestTree, type Tree, type TreeFile, textFile } from '../../../tree/tree.js';

/** The folder of a sandbox that holds the probe and its input. */
export const PROBE_FOLDER = 'probe';

let shipped: Promise<Tree> | undefined;

/** The Python package that runs inside the repository's interpreter, at its paths in a sandbox. */
export function probeFiles(): Promise<Tree> {
  shipped ??= readProbe();
  return shipped;
}

async function readProbe(): Promise<Tree> {
  const folder = packagePath('extractors', 'python', 'featcarve_probe');
  const files = new Map<string, TreeFile>();
  for (const name of await readdir(folder, { recursive: true })) {
    if (!name.endsWith('.py')) continue;
    files.set(`${PROBE_FOLDER}/featcarve_probe/${name}`, {
      bytes: await readFile(join(folder, name)),
      mode: 'file',
    });
  }
  return files;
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
export function probeCommand(sandbox: Sandbox, module: string, ...args: string[]): string[] {
  return ['python', '-B', '-c', LAUNCH, `${sandbox.root}/${PROBE_FOLDER}`, module, ...args];
}

export interface ProbeJob {
  module: string;
  /** Files for the sandbox's root, whose path the module is given. */
  input: Tree;
  /** What is being done, for the error if it fails. */
  purpose: string;
}

/** Runs one of the probe's modules that needs no workspace, and gives the files that it wrote. */
export async function askProbe(
  environment: Environment,
  { module, input, purpose }: ProbeJob,
): Promise<Tree> {
  const files = applyEdits(input, await probeFiles());
  return environment.withSandbox({ shared: true }, async (sandbox) => {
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

/** The events in a file that the probe wrote. A killed process may leave half a line, which is dropped. */
export function* readEvents<T>(file: TreeFile | undefined, schema: z.ZodType<T>): Generator<T> {
  for (const line of file?.bytes.toString().split('\n') ?? []) {
    const event = schema.safeParse(parseJson(line));
    if (event.success) yield event.data;
  }
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
