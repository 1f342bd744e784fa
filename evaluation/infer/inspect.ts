import { basename, isAbsolute, join, resolve } from 'node:path';
import { FeatcarveError } from '../../base/errors.js';
import { cachePath } from '../../base/locations.js';
import { readEnvironment } from '../../dataset/files/repository-folder.js';
import type { Dataset } from '../../dataset/read/dataset.js';
import { MANIFEST, REPOSITORIES } from '../../dataset/schema/layout.js';
import type { RepositoryFiles } from '../../dataset/schema/repository.js';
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
  task: Task,
  setup: Setup,
): Promise<Inspection> {
  const { repo } = task;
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
  const release = await findReleaseOf(task, files, dataset, agentDirs);
  const leaks = [
    ...(seen ? [`The agent can read ${seen}.`] : []),
    ...(release ? [`The agent can read ${release}, which looks like a release of the project.`] : []),
  ];
  return { leaks, hasGit: !found.includes('no-git') };
}

/** A variant's project has a made-up name, and the original's release holds most of its solution. */
export async function findReleaseOf(
  { repo, variant }: Task,
  { environment }: RepositoryFiles,
  dataset: Dataset,
  agentDirs: readonly string[],
): Promise<string | undefined> {
  const original = variant ? [await readEnvironment(join(dataset.dir, REPOSITORIES, repo.dir))] : [];
  for (const { settings } of [environment, ...original]) {
    // A project without a name of its own is called `owner/name`.
    const release = await findRelease(agentDirs, basename(settings.project.name));
    if (release) return release;
  }
  return undefined;
}
