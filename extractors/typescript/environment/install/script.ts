// One script builds an environment, in both runtimes and in an exported image.

import { quote, join as shellJoin } from 'shlex';
import { nestTree, type Tree, textFile } from '../../../../tree/tree.js';
import { joinPath } from '../../../shared/config/files.js';
import { stringAt } from '../../../shared/config/values.js';
import { probeProgram } from '../../runner/programs.js';
import { INSTALLED_FOLDER } from '../../sandbox/installation.js';
import type { TypeScriptEnvironment } from '../../settings/schema.js';
import { readManifest } from '../project/manifest.js';
import { installInputs } from './inputs.js';
import { ANY_REGISTRY } from './lock-text.js';
import { type InstallerChoice, managerOf } from './managers.js';

/** A project's scripts call its package manager, which would want to install again. This only runs them. */
const SCRIPT_RUNNER = `#!/bin/sh
case $1 in run | exec) shift ;; esac
name=\${1:-install}
[ $# -eq 0 ] || shift
if node -e 'process.exit(require("./package.json").scripts?.[process.argv[1]] ? 0 : 1)' -- "$name" 2>/dev/null; then
  exec npm run --silent "$name" -- "$@"
fi
case $name in
  install | add | remove | -*) echo "The packages are installed and read-only. Here, \${0##*/} only runs scripts and programs." >&2; exit 1 ;;
esac
folder=$PWD
while [ -n "$folder" ]; do PATH="$PATH:$folder/node_modules/.bin"; folder=\${folder%/*}; done
exec "$name" "$@"
`;

/** Later Yarns write an address as a part of another. */
const REPLACE_ADDRESS = `const [file, old, own] = process.argv.slice(1);
const replace = (text, spell) => text.split(spell(old)).join(spell(own));
fs.writeFileSync(file, [String, encodeURIComponent].reduce(replace, fs.readFileSync(file, "utf8")));`;

/** Lines of a script that takes the environment's path, and starts beside `project/`. They end in the installer's folder. */
export function prelude(installer: InstallerChoice): string[] {
  const manager = managerOf(installer);
  const tool = manager.package && quote(`${manager.package}@${installer.version}`);
  return [
    'set -e',
    `here=$PWD prefix=$1 downloads=\${FEATCARVE_DOWNLOADS:-$PWD/downloads}`,
    '[ ! -f certificate.pem ] || export NODE_EXTRA_CA_CERTS="$here/certificate.pem" GIT_SSL_CAINFO="$here/certificate.pem"',
    'export npm_config_cache="$downloads/npm" npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false',
    'mkdir -p "$prefix/bin"',
    `[ -e "$prefix/bin/node" ] || ln -s "\${FEATCARVE_NODE:-$(command -v node)}" "$prefix/bin/node"`,
    `[ -e "$prefix/bin/npm" ] || ln -s "\${FEATCARVE_NPM:-$(command -v npm)}" "$prefix/bin/npm"`,
    'export PATH="$here/tools/node_modules/.bin:$prefix/bin:$PATH"',
    ...(tool
      ? [`[ -d tools/node_modules ] || npm install --prefix tools --ignore-scripts --loglevel=error ${tool}`]
      : []),
    `rm -rf "$prefix/${INSTALLED_FOLDER}"`,
    `cp -R project "$prefix/${INSTALLED_FOLDER}"`,
    `cd "$prefix/${INSTALLED_FOLDER}"/${quote(installer.folder)}`,
    // npm would not print an address that has a password.
    `registry=\${npm_config_registry:-\${NPM_CONFIG_REGISTRY:-$(npm config get registry --no-workspaces)}}`,
    `registry=\${registry%/}`,
    `[ ! -f ${manager.lockFile} ] || node -e ${quote(REPLACE_ADDRESS)} ${manager.lockFile} ${ANY_REGISTRY} "$registry"`,
    ...manager.settings,
  ];
}

/** A folder in which `sh install.sh PREFIX` builds the environment. */
export async function installFolder({ settings, lock }: TypeScriptEnvironment, source: Tree): Promise<Tree> {
  const { installer, packages, overrides } = settings;
  const exported = Object.entries(overrides.env ?? {}).map((pair) => `export ${quote(pair.join('='))}`);
  const folder = `"$prefix/${INSTALLED_FOLDER}"/${quote(joinPath(overrides.subdir ?? '.'))}`;
  const detected = [shellJoin([...managerOf(installer).install, ...(installer.args ?? [])])];
  const commands =
    overrides.install?.map((command) => `(cd ${folder} && sh -ec ${quote(command)})`) ?? detected;
  const afterInstall = ['postinstall', 'prepare'].map((name) =>
    stringAt(readManifest(source, installer.folder), 'scripts', name),
  );
  const patches = !overrides.install && /\bpatch-package\b/.test(afterInstall.join(' '));
  const script = [
    ...exported,
    ...prelude(installer),
    ...commands,
    ...(patches ? ['node_modules/.bin/patch-package'] : []),
    'node "$here/finish-install.cjs" "$prefix" "$here/request.json"',
    'for name in yarn pnpm; do cp "$here/run-script" "$prefix/bin/$name"; chmod 755 "$prefix/bin/$name"; done',
    'npx=$(dirname "$(node -p "fs.realpathSync(process.argv[1])" "$prefix/bin/npm")")/npx-cli.js',
    '[ ! -f "$npx" ] || ln -s "$npx" "$prefix/bin/npx"',
  ];
  const request = { packages, runScripts: overrides.install === undefined };
  return new Map([
    ['install.sh', textFile(`${script.join('\n')}\n`)],
    ['run-script', textFile(SCRIPT_RUNNER)],
    ['request.json', textFile(JSON.stringify(request))],
    ['finish-install.cjs', await probeProgram('finish-install')],
    ...nestTree('project', installInputs(source, settings, lock)),
  ]);
}
