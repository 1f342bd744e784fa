import { type Tree, textFile } from '../../tree/tree.js';
import type { ExportedTask } from '../task/exported-task.js';
import type { VerifierMode } from './names.js';

// Harbor's own `no-network` needs, on Docker, a sidecar from Docker Hub and a kernel with nftables. Compose needs
// neither. But Harbor uploads no tests to a verifier that has a Compose file, so that file mounts them.
const COMPOSE = `services:
  main:
    network_mode: none
    volumes:
      - .:/tests:ro
`;

// Harbor stops copying at a link that leads out of the folder, as those of a virtual environment do.
const DROP_LEAVING_LINKS = `find /testbed -type l -lname '/*' -delete
find /testbed -type l -lname '*..*' -exec sh -c '
for link; do case $(readlink -m "$link") in /testbed/*) ;; *) rm -f "$link" ;; esac; done' sh {} +`;

const TRANSFER_CAVEAT =
  'The tests get a copy of /testbed in their own container, without any symlink that leads out of it.';

const CAVEATS: Record<VerifierMode, string[]> = {
  compose: [
    TRANSFER_CAVEAT,
    'The tests are mounted, and cut off from the network, by Docker Compose. For a Harbor environment without that, export with --verifier no-network.',
  ],
  'no-network': [
    TRANSFER_CAVEAT,
    "The tests ask for Harbor's no-network mode, so an environment that cannot enforce it refuses the tasks.",
  ],
  shared: [
    "Harbor grades in the agent's own container, where an agent is root and can change the grader or the installed packages. The tests have its network.",
  ],
};

export function verifierCaveats(mode: VerifierMode = 'compose'): string[] {
  return CAVEATS[mode];
}

/** The keys of `task.toml`, and the files of `tests/`, that say where the tests run. */
export function describeVerifier(
  { image, seconds, setupRecord, packageFolders = [], passEnv }: ExportedTask,
  mode: VerifierMode = 'compose',
): { settings: object; files: Tree } {
  // Harbor fills these in from its own variables.
  const env = Object.fromEntries(passEnv.map((name) => [name, `\${${name}}`]));
  const verifier = { timeout_sec: seconds, ...(passEnv.length > 0 && { env }) };
  if (mode === 'shared') return { settings: { verifier }, files: new Map() };

  const isCompose = mode === 'compose';
  // Without an image of its own, the verifier gets the agent's, and Harbor uploads the tests.
  const environment = isCompose ? { docker_image: image } : { network_mode: 'no-network' };
  return {
    settings: {
      artifacts: [
        { source: '/testbed', exclude: ['.git', ...packageFolders] },
        ...(setupRecord ? [{ source: setupRecord }] : []),
      ],
      verifier: {
        ...verifier,
        environment_mode: 'separate',
        environment,
        collect: [{ command: DROP_LEAVING_LINKS, user: 'root' }],
      },
    },
    files: new Map(isCompose ? [['docker-compose.yaml', textFile(COMPOSE)]] : []),
  };
}
