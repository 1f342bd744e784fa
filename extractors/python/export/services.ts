import { ISOLATED } from '../../../runtime/layout.js';
import { nestTree, type Tree, textFile } from '../../../tree/tree.js';
import { isEmptyPlan } from '../../shared/services/plan.js';
import { debianPackages } from '../../shared/services/platform.js';
import { controlFiles, DRIVER_TOOLS, planOf } from '../services/control.js';
import type { PythonSettings } from '../settings/schema.js';

const COMMAND = 'featcarve-services';
const TITLES = { postgresql: 'PostgreSQL', redis: 'Redis' };
const DRIVER = /^(psycopg[\w-]*|pygresql|asyncpg)(==| @)/im;

const SCRIPT = `#!/bin/sh
case $1 in
  start | stop) exec ${ISOLATED.prefix}/bin/python -ESB /opt/featcarve/services/control.py "$1" /opt/featcarve/state /testbed ;;
  *) echo 'usage: ${COMMAND} start|stop' >&2; exit 2 ;;
esac
`;

/** Debian packages: those that stay in the image, and those that only its install needs. */
export function servicesPackages(
  { services = [] }: PythonSettings,
  lock: string,
): { kept: string[]; tools: string[] } {
  const servers = Object.values(debianPackages(services)).flat();
  if (!DRIVER.test(lock)) return { kept: servers, tools: [] };
  return { kept: [...servers, 'libpq5'], tools: Object.values(DRIVER_TOOLS).flat() };
}

/** For the grader's folder: the program that runs servers and set-up, and the command by which an agent calls it. */
export async function servicesFiles(settings: PythonSettings): Promise<Tree> {
  const plan = planOf(settings);
  const control = nestTree('services', await controlFiles());
  if (isEmptyPlan(plan)) return control;
  return new Map([
    ...control,
    ['state/plan.json', textFile(JSON.stringify(plan))],
    [COMMAND, textFile(SCRIPT)],
  ]);
}

/** The end of the Dockerfile. */
export function servicesInstructions(settings: PythonSettings): string {
  if (isEmptyPlan(planOf(settings))) return '';
  return `
# The servers run as nobody. Debian's own cluster would only take their port.
RUN set -e; \\
    install -m 755 /opt/featcarve/${COMMAND} /usr/local/bin; \\
    rm -rf /etc/postgresql/*/main /var/lib/postgresql/*/main; \\
    install -d -m 1777 /var/run/postgresql
`;
}

/** For the end of a statement, since no harness starts the servers for an agent. */
export function servicesNote(settings: PythonSettings): string {
  const plan = planOf(settings);
  if (isEmptyPlan(plan)) return '';
  const servers = plan.services.map(({ name }) => TITLES[name]).join(' and ');
  const effects = [plan.setup.length > 0 && 'prepares the workspace', servers && `starts ${servers}`];
  return `\n## Running tests\n\nRun \`${COMMAND} start\` first. It ${effects.filter(Boolean).join(' and ')}.\n`;
}

/** The longest that set-up may take. */
export function preparingSeconds(settings: PythonSettings): number {
  const { setup, command_seconds } = planOf(settings);
  return Math.ceil(setup.length * command_seconds);
}
