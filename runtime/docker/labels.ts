import { cachePath } from '../../base/locations.js';
import { digest, ownedName } from '../../base/owner.js';

/** On every container, image and volume. It stands for the cache folder, so that cleaning one leaves another's alone. */
export const SCOPE_LABEL = 'featcarve.scope';
/** On containers. It names the process that made them. */
export const OWNER_LABEL = 'featcarve.owner';

export function currentScope(): string {
  return digest(cachePath());
}

export function containerLabels(scope: string): Record<string, string> {
  return { [SCOPE_LABEL]: scope, [OWNER_LABEL]: ownedName() };
}

export function imageTag(layer: 'system' | 'environment', scope: string, ...key: string[]): string {
  return `featcarve-${layer}:${digest(scope, ...key)}`;
}

export function isOurTag(tag: string): boolean {
  return /(^|\/)featcarve-(system|environment):[0-9a-f]{24}$/.test(tag);
}
