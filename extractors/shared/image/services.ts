import { type Tree, textFile } from '../../../tree/tree.js';
import { isEmptyPlan } from '../services/plan.js';
import { GRADER_FOLDER, type ImageParts, TESTBED } from './parts.js';

const COMMAND = 'featcarve-services';
const TITLES = { postgresql: 'PostgreSQL', redis: 'Redis' };

const INSTRUCTIONS = `
# The servers run as nobody. Debian's own cluster would only take their port.
RUN set -e; \\
    install -m 755 ${GRADER_FOLDER}/${COMMAND} /usr/local/bin; \\
    rm -rf /etc/postgresql/*/main /var/lib/postgresql/*/main; \\
    install -d -m 1777 /var/run/postgresql
`;

/** No harness starts servers or set-up for an agent. So the image gets a command, and the statement a note on it. */
export function servicesCommand({ plan, controlCommand }: ImageParts): {
  files: Tree;
  instructions: string;
  note: string;
} {
  if (isEmptyPlan(plan)) return { files: new Map(), instructions: '', note: '' };
  const script = `#!/bin/sh
case $1 in
  start | stop) exec ${controlCommand} "$1" ${GRADER_FOLDER}/state ${TESTBED} ;;
  *) echo 'usage: ${COMMAND} start|stop' >&2; exit 2 ;;
esac
`;
  const servers = plan.services.map(({ name }) => TITLES[name]).join(' and ');
  const effects = [plan.setup.length > 0 && 'prepares the workspace', servers && `starts ${servers}`];
  return {
    files: new Map([
      ['grader/state/plan.json', textFile(JSON.stringify(plan))],
      [`grader/${COMMAND}`, textFile(script)],
    ]),
    instructions: INSTRUCTIONS,
    note: `\n## Running tests\n\nRun \`${COMMAND} start\` first. It ${effects.filter(Boolean).join(' and ')}.\n`,
  };
}
