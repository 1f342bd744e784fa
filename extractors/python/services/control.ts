import { planServices, type ServicePlan } from '../../shared/services/plan.js';
import type { ServiceControl } from '../../shared/services/runner.js';
import { pythonFiles } from '../sandbox/probe.js';
import type { PythonSettings } from '../settings/schema.js';
/** psycopg2 has no wheels for Linux, and an older release of another driver has none for a newer Python. */
export const DRIVER_TOOLS = { cc: ['gcc', 'libc6-dev'], pg_config: ['libpq-dev'] };

/** The program that starts servers and runs set-up commands. */
export async function pythonControl(): Promise<ServiceControl> {
  return {
    files: await pythonFiles('services/control'),
    command: ({ prefix }, folder) => [`${prefix}/bin/python`, '-ESB', `${folder}/control.py`],
  };
}

export function planOf(settings: PythonSettings): ServicePlan {
  return planServices(settings, settings.pytest.cwd);
}
