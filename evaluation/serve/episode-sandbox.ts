import { Readable } from 'node:stream';
import type { Dataset } from '../../dataset/read/dataset.js';
import type { Task } from '../../dataset/schema/task.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import type { AgentSandbox } from '../../extractors/seam/agent-sandbox.js';
import type { CommandResult } from '../../runtime/runtime.js';
import { hostAccessOf, searchPath, shellFiles } from '../infer/session.js';
import type { Setup } from '../infer/setup.js';
import { prepareWorkspace, readPatch } from '../infer/workspace.js';
import { patchText } from '../predictions/patch-text.js';
import type { Prediction } from '../run/settings.js';
import type { ShellCommand } from './requests.js';

/** Under `nice`, since commands take none of the `--jobs`, and must not slow a graded test past its limit. */
const START = `export PATH="$1:$PATH"; export FEATCARVE_PATH="$PATH"
if command -v bash >/dev/null; then shell=bash; else shell=sh; fi
exec nice $shell -c -- "$2"`;

export interface EpisodeSandbox {
  /** The workspace's path, as commands see it. */
  workdir: string;
  statementFile: string;
  run(command: ShellCommand & { timeout: number }, signal: AbortSignal): Promise<CommandResult>;
  /** The work so far, as `infer` would record it. */
  prediction(): Promise<Prediction>;
  /** Nothing may still run in it. */
  remove(): Promise<void>;
}

export interface SandboxRequest {
  dataset: Dataset;
  repository: ReopenedRepository;
  task: Task;
  setup: Setup;
}

/** The sandbox that `infer` gives an agent, kept from one request to the next. */
export async function openEpisodeSandbox(request: SandboxRequest): Promise<EpisodeSandbox> {
  const { dataset, repository, task, setup } = request;
  const workspace = await prepareWorkspace(dataset, repository.files, task, setup);
  const { agentSandbox, remove } = await borrow(request);
  try {
    const { sandbox, folder, variables } = agentSandbox;
    const preparation = await agentSandbox.layOut(workspace.given);
    await sandbox.write(shellFiles(agentSandbox, false));
    return {
      workdir: `${sandbox.root}/${folder}`,
      statementFile: workspace.statement,
      run: ({ command, stdin, timeout }, signal) =>
        sandbox.run({
          argv: ['/bin/sh', '-c', START, 'sh', searchPath(agentSandbox, setup), command],
          cwd: folder,
          env: variables,
          input: stdin ? Readable.from([Buffer.from(stdin)]) : undefined,
          timeoutMs: timeout * 1000,
          signal,
        }),
      async prediction() {
        const { patch, refused } = await readPatch(agentSandbox, workspace, preparation, setup);
        return { instance_id: task.id, model_patch: patchText(patch), ...(refused && { refused }) };
      },
      remove,
    };
  } catch (error) {
    await remove();
    throw error;
  }
}

/** A project lends a sandbox for the length of a callback, so the callback waits for `remove`. */
function borrow({
  repository,
  setup,
}: SandboxRequest): Promise<Pick<EpisodeSandbox, 'remove'> & { agentSandbox: AgentSandbox }> {
  return new Promise((resolve, reject) => {
    const hold = (agentSandbox: AgentSandbox): Promise<void> =>
      new Promise((release) => {
        const remove = (): Promise<void> => {
          release();
          return removed;
        };
        resolve({ agentSandbox, remove });
      });
    const removed = repository.project.withAgentSandbox(hostAccessOf(setup), hold).catch(reject);
  });
}
