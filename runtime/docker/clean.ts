import type Docker from 'dockerode';
import { isOrphaned, isOwnedName } from '../../base/owner.js';
import { callEngine, tolerate } from './engine.js';
import { currentScope, isOurTag, OWNER_LABEL, SCOPE_LABEL } from './labels.js';

export async function cleanEngine(docker: Docker): Promise<{ containers: number; images: number }> {
  const scope = currentScope();
  const containers = await callEngine('remove containers', removeContainers(docker, scope, isOwnedName));
  const images = await callEngine('remove images', removeImages(docker, scope));
  await callEngine('remove volumes', removeVolumes(docker, scope));
  return { containers, images };
}

/** A running container ends with the process that made it. This removes those that a killed run never started. */
export async function removeOrphans(docker: Docker, scope: string): Promise<void> {
  await callEngine('remove the containers of an earlier run', removeContainers(docker, scope, isOrphaned));
}

/** Returns once it is gone, also when the engine was removing it already. */
export async function removeContainer(container: Docker.Container): Promise<void> {
  await container.remove({ force: true, v: true }).catch(async (error) => {
    tolerate(404, 409)(error);
    await container.wait({ condition: 'removed' }).catch(tolerate(404));
  });
}

async function removeContainers(
  docker: Docker,
  scope: string,
  shouldRemove: (owner: string) => boolean,
): Promise<number> {
  const listed = await docker.listContainers({ all: true, filters: inScope(scope) });
  const chosen = listed.filter(({ Labels }) => shouldRemove(Labels[OWNER_LABEL] ?? ''));
  await Promise.all(chosen.map(({ Id }) => removeContainer(docker.getContainer(Id))));
  return chosen.length;
}

/** By tag, because an image that the user built on one of ours inherits its label. Those in use stay. */
async function removeImages(docker: Docker, scope: string): Promise<number> {
  const filters = inScope(scope);
  const tags = (await docker.listImages({ filters }))
    .flatMap(({ RepoTags }) => RepoTags ?? [])
    .filter(isOurTag);
  let removed = 0;
  // Sorted, environments come before the system layers under them.
  for (const tag of tags.sort()) {
    if (await docker.getImage(tag).remove().catch(tolerate(404, 409))) removed++;
  }
  // What failed builds left. The engine answers 409 while it prunes for someone else.
  await docker.pruneImages({ filters: { ...filters, dangling: ['true'] } }).catch(tolerate(409));
  return removed;
}

async function removeVolumes(docker: Docker, scope: string): Promise<void> {
  const { Volumes } = await docker.listVolumes({ filters: inScope(scope) });
  for (const { Name } of Volumes ?? []) await docker.getVolume(Name).remove().catch(tolerate(404, 409));
}

function inScope(scope: string): { label: string[] } {
  return { label: [`${SCOPE_LABEL}=${scope}`] };
}
