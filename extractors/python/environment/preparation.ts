import type { Runtime } from '../../../runtime/runtime.js';
import { servicePlatform } from '../services/platform.js';
import type { PythonOverrides, PythonSettings } from '../settings/schema.js';
import type { Instructions } from './ci/instructions.js';
import { findServers } from './ci/services.js';
import { setupSteps } from './ci/setup.js';
import { testVariables } from './ci/variables.js';
import type { Warn } from './interpreter/choose.js';
import type { PythonProject } from './project/project.js';

export interface PreparationRequest {
  project: PythonProject;
  instructions: Instructions;
  overrides: PythonOverrides;
  warn: Warn;
}

/** What the tests need around them. Many suites run in part without a server that their CI has. */
export async function findPreparation(
  runtime: Pick<Runtime, 'kind'>,
  { project, instructions, overrides, warn }: PreparationRequest,
): Promise<Pick<PythonSettings, 'services' | 'variables' | 'setup'>> {
  const { services: asked, hosts } = findServers(project, instructions, overrides.services);
  const { missing } = await servicePlatform(overrides.services ? [] : asked, runtime.kind);
  for (const name of missing)
    warn(
      `The project's CI runs ${name}, which this machine lacks. Install it or use Docker, or its tests are lost.`,
    );
  const services = asked.filter(({ name }) => !missing.includes(name));
  const variables = testVariables(project, instructions, hosts);
  const setup = overrides.setup ? [] : setupSteps(instructions, project.folder, services.length > 0);
  return {
    ...(services.length > 0 && { services }),
    ...(Object.keys(variables).length > 0 && { variables }),
    ...(setup.length > 0 && { setup }),
  };
}
