import { packagePath } from '../../../base/locations.js';
import { readTree } from '../../../tree/disk.js';
import type { Tree } from '../../../tree/tree.js';
import { planServices, type ServicePlan } from '../../shared/services/plan.js';
import type { ServiceControl } from '../../shared/services/runner.js';
import type { PythonSettings } from '../settings/schema.js';
/** psycopg2 has no wheels for Linux, and an older release of another driver has none for a newer Python. */
export const DRIVER_TOOLS = { cc: ['gcc', 'libc6-dev'], pg_config: ['libpq-dev'] };

/** The program that starts servers and runs set-up commands. */
export async function controlFiles(): Promise<Tree> {
  const files = await readTree(packagePath('extractors/python/services/control'));
  return new Map([...files].filter(([path]) => path.endsWith('.py')));
}

export async function pythonControl(): Promise<ServiceControl> {
  return {
    files: await controlFiles(),
    command: ({ prefix }, folder) => [`${prefix}/bin/python`, '-ESB', `${folder}/control.py`],
  };
}

export function planOf(settings: PythonSettings): ServicePlan {
  return planServices(settings, settings.pytest.cwd);
}
