import type { StoredSettings } from '../../../dataset/schema/environment.js';
import type { Runtime } from '../../../runtime/runtime.js';
import type { LockRequest } from '../../seam/language.js';
import type { CiConventions } from '../ci/conventions.js';
import type { ProjectCi } from '../ci/project-ci.js';
import { findServers } from '../ci/servers.js';
import { setupSteps } from '../ci/setup-steps.js';
import { testVariables } from '../ci/variables.js';
import type { ProjectFolder } from '../config/files.js';
import { missingServers } from '../services/platform.js';
/** The servers, variables and set-up steps that the tests need, as far as CI and the user say. */
export function findTestSetup(
  runtime: Pick<Runtime, 'kind'>,
  project: ProjectFolder,
  ci: ProjectCi,
  conventions: CiConventions,
  { overrides, warn }: Pick<LockRequest, 'overrides' | 'warn'>,
): Pick<StoredSettings, 'services' | 'variables' | 'setup'> {
  const { services: asked, hosts } = findServers(project, ci, overrides.services, conventions);
  // Many suites run in part without a server that their CI has, so a detected one is optional.
  const missing = overrides.services ? [] : missingServers(asked, runtime.kind);
  for (const name of missing)
    warn(
      `The project's CI runs ${name}, which this machine lacks. Install it or use Docker, or its tests are lost.`,
    );
  const services = asked.filter(({ name }) => !missing.includes(name));
  const variables = testVariables(project, ci, hosts, conventions);
  const setup = overrides.setup ? [] : setupSteps(ci, project.folder, services.length > 0, conventions);
  return {
    ...(services.length > 0 && { services }),
    ...(Object.keys(variables).length > 0 && { variables }),
    ...(setup.length > 0 && { setup }),
  };
}
