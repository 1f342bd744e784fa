import { basename, isAbsolute, join, resolve } from 'node:path';
import { FeatcarveError } from '../../base/errors.js';
import { cachePath } from '../../base/locations.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import { MANIFEST } from '../../dataset/schema/layout.js';
import type { Task } from '../../dataset/schema/task.js';
import type { ReopenedRepository } from '../../execution/reopen.js';
import { RUN_FILES } from '../run/layout.js';
import { findRelease } from './agent-dirs.js';
import { hostAccessOf, searchPath } from './session.js';
import type { Setup } from './setup.js';

const LOOK = `PATH="$1:$PATH"; command -v "$2" >/dev/null || echo no-agent; command -v git >/dev/null || echo no-git
shift 2; for path; do if [ -e "$path" ]; then echo "sees $path"; fi; done`;

interface Inspection {
  /** Each way in which an agent could reach a solution, in a sentence. */
  leaks: string[];
  hasGit: boolean;
}

/** Checks what a sandbox like the agent's can see. A local one shows the system's folders, and a dataset may lie there. */
export async function inspectSandbox(
  { project, files }: ReopenedRepository,
  dataset: Dataset,
  { repo }: Task,
  setup: Setup,
): Promise<Inspection> {
  const { agent, agentDirs, options } = setup;
  const closed = [
    join(dataset.dir, MANIFEST),
    cachePath('sandboxes'),
    cachePath('locks'),
    resolve(options.out, RUN_FILES.record),
    ...(isAbsolute(repo.url) ? [repo.url] : []),
  ];
  const { output } = await project.withAgentSandbox(hostAccessOf(setup), (agentSandbox) =>
    agentSandbox.sandbox.run({
      argv: ['/bin/sh', '-c', LOOK, 'sh', searchPath(agentSandbox, setup), agent.program, ...closed],
      cwd: '.',
    }),
  );
  const found = output.split('\n');
  if (found.includes('no-agent')) {
    throw new FeatcarveError(
      `The sandbox has no program ${agent.program}. Name its folder with --agent-dir, and let every user read it.`,
    );
  }
  const seen = closed.find((path) => found.includes(`sees ${path}`));
  // A project without a name of its own is called `owner/name`.
  const release = await findRelease(agentDirs, basename(files.environment.settings.project.name));
  const leaks = [
    ...(seen ? [`The agent can read ${seen}.`] : []),
    ...(release ? [`The agent can read ${release}, which looks like a release of the project.`] : []),
  ];
  return { leaks, hasGit: !found.includes('no-git') };
}
