// Plain JavaScript with no dependency, because it runs before anything is installed or compiled.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Installs and builds whatever is missing or out of date. It speaks on stderr, so `--json` stays whole. */
export function setUp() {
  installMissing();
  build();
}

export function installMissing() {
  requireNode();
  if (!isInstalled()) install();
}

/** npm runs scripts in the package's folder, but relative paths are meant from where it was called. */
export function returnToCaller() {
  process.chdir(process.env.INIT_CWD ?? '.');
}

function requireNode() {
  const wanted = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(wanted, 'en', { numeric: true }) < 0) {
    fail(`featcarve needs Node ${wanted} or later, and this is ${process.versions.node}.`);
  }
}

function isInstalled() {
  return Object.entries(readJson('package-lock.json').packages).every(([folder, locked]) => {
    if (folder === '') return true;
    const manifest = join(folder, 'package.json');
    if (!existsSync(join(root, manifest))) return locked.optional === true;
    return readJson(manifest).version.replace(/^v|\+.*$/g, '') === locked.version;
  });
}

function install() {
  console.error('Installing dependencies (npm ci)');
  // Install scripts would only compile optional speed-ups.
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!run('npm', ['ci', ...flags])) fail('npm ci failed. Fix what it reported, and run this again.');
}

function build() {
  const stamp = join(root, 'dist', '.sources');
  const sources = hashSources();
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === sources) return;
  console.error('Building (npm run build)');
  if (!run('npm', ['run', '--silent', 'build'])) fail('The build failed. Fix the errors above.');
  writeFileSync(stamp, sources);
}

function hashSources() {
  const folders = readJson('tsconfig.json').include.filter((name) => existsSync(join(root, name)));
  const nested = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)),
  );
  const sources = [...readdirSync(root), ...nested].filter((path) => /\.(tsx?|css)$/.test(path));
  const hash = createHash('sha256');
  const scripts = readdirSync(join(root, 'scripts')).map((name) => `scripts/${name}`);
  const tools = ['tsconfig.json', 'package-lock.json', ...scripts];
  for (const path of [...tools, ...sources.sort()]) {
    hash.update(`${path}\0`).update(readFileSync(join(root, path)));
  }
  return hash.digest('hex');
}

function run(program, args) {
  const { status, signal } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  if (signal === 'SIGINT') process.exit(130);
  return status === 0;
}

function readJson(path) {
  return JSON.parse(readFileSync(join(root, path), 'utf8'));
}

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}
