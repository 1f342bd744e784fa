import { quote } from 'shlex';
import { nestTree, type Tree, textFile } from '../../../tree/tree.js';
import type { ImageRequest } from '../../seam/exporter.js';
import { buildVariables } from '../environment/install/build-version.js';
import { finishRequest } from '../environment/install/inventory.js';
import { scriptTree } from '../environment/interpreter/scripts.js';
import { minorOf } from '../environment/interpreter/versions.js';
import type { PythonEnvironment } from '../settings/schema.js';

const INSTALL_LOCK = 'python -m pip install --no-deps --no-cache-dir --requirement requirements.lock';
const SCRIPTS = /\/(finish_environment|exchange|launchers)\.py$/;

/** A folder in which `sh install.sh PREFIX` builds the environment that `openEnvironment` would. */
export function installFolder(record: PythonEnvironment, request: ImageRequest): Tree {
  const { lock } = record;
  return new Map([
    ['install.sh', textFile(installScript(record))],
    ['requirements.lock', textFile(lock.replace(/^\.\//gm, './source/'))],
    ['request.json', textFile(JSON.stringify(finishRequest(record)))],
    ...[...scriptTree()].filter(([path]) => SCRIPTS.test(path)),
    ...nestTree('source', sourceFor(record, request)),
  ]);
}

/** Whether the install runs the user's own commands on the project. */
export function runsCommands({ settings }: PythonEnvironment): boolean {
  return settings.overrides.install !== undefined;
}

/** Without such commands it reads only the archives that the lock names, so a repository's images share its layer. */
function sourceFor(record: PythonEnvironment, request: ImageRequest): Tree {
  if (runsCommands(record)) return request.installSource;
  const archives = record.lock.split('\n').flatMap((line) => /^\.\/(.+?)(\s+#.*)?$/.exec(line)?.[1] ?? []);
  return new Map(
    archives.length > 0 ? [...request.installSource].filter(([path]) => archives.includes(path)) : [],
  );
}

function installScript({ settings: { python, project, overrides } }: PythonEnvironment): string {
  const withVariables = (command: string, variables: Record<string, string> = {}): string => {
    const words = Object.entries({ ...variables, ...overrides.env }).map((pair) => quote(pair.join('=')));
    return words.length === 0 ? command : `env -- ${words.join(' ')} ${command}`;
  };
  const folder = quote(`source/${overrides.subdir ?? '.'}`);
  const commands = (overrides.install ?? []).map(
    (command) =>
      `(cd ${folder} && ${withVariables(`sh -ec ${quote(command)}`, buildVariables(project.version))})`,
  );
  return [
    'set -e',
    'if [ -f certificate.pem ]; then',
    '  export PIP_CERT="$PWD/certificate.pem" GIT_SSL_CAINFO="$PWD/certificate.pem"',
    'fi',
    `python=${quote(`python${minorOf(python)}`)}`,
    'if ! "$python" -V >/dev/null 2>&1; then',
    '  echo "warning: the lock is for $python, which the base image lacks. Using $(python3 -V)." >&2',
    '  python=python3',
    'fi',
    '"$python" -m venv "$1"',
    'export VIRTUAL_ENV="$1" PATH="$1/bin:$PATH" PIP_DISABLE_PIP_VERSION_CHECK=1',
    // First, so that the commands find the locked versions in place. It may fail: some may come only by them.
    ...(commands.length > 0 ? [`${withVariables(INSTALL_LOCK)} || true`, ...commands] : []),
    withVariables(INSTALL_LOCK),
    'python -E -s scripts/finish_environment.py\n',
  ].join('\n');
}
