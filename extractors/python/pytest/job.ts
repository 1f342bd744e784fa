import { posix } from 'node:path';
import { unique } from '../../../base/collections.js';
import { fileOfTest } from '../../../dataset/schema/test-id.js';
import type { Tree } from '../../../tree/tree.js';
import type { ProcessRequest, RunPaths } from '../../shared/runner/launcher.js';
import { PROBE_FOLDER } from '../sandbox/probe.js';
import { importPaths } from '../sandbox/workspace.js';
import type { PythonSettings } from '../settings/schema.js';

const PINNED_ARGUMENTS = [
  ...['randomly', 'random_order', 'sugar'].flatMap((plugin) => ['-p', `no:${plugin}`]),
  '--continue-on-collection-errors',
  '--quiet',
  '--color=no',
  // The other styles read and parse source files for every failure.
  '--tb=native',
  '--disable-warnings',
];

/** What the probe's `job.py` reads. Test ids travel in it, never on a command line. */
export function describeJob(
  settings: PythonSettings,
  request: ProcessRequest,
  paths: RunPaths,
  tree: Tree,
): object {
  const config = `${paths.root}/${PROBE_FOLDER}/pytest.ini`;
  const { testSeconds, own } = request.limits;
  return {
    workspace: paths.workspace,
    import_roots: importPaths(settings, paths.workspace),
    arguments: [
      ...['-c', config, '--rootdir', paths.workspace, '--confcutdir', paths.workspace],
      ...settings.pytest.args,
      ...PINNED_ARGUMENTS,
      ...['-o', `cache_dir=${paths.output}.cache`, '-o', 'faulthandler_timeout=0'],
      ...(request.stopAfterFailures ? [`--maxfail=${request.stopAfterFailures}`] : []),
      ...targets(settings, request, tree).map((path) => posix.resolve(paths.workspace, path)),
    ],
    config_file: settings.pytest.config_file ?? null,
    django_command: settings.pytest.django_command ?? null,
    cheap_passwords: settings.pytest.cheap_passwords ?? false,
    only: request.only ?? null,
    only_listed: request.onlyListed ?? false,
    skip: request.skip ?? [],
    trace: request.trace ?? false,
    list_above: request.listAbove ?? null,
    watch: request.watch ?? null,
    canary: request.canary ?? null,
    guard: request.guard ?? null,
    test_limit: testSeconds,
    call_limit: own?.callSeconds ?? null,
    fixture_limit: own?.fixtureSeconds ?? null,
    slow_limits: own?.slow ?? {},
    stalls_after: request.trace
      ? [...(request.earlier ?? [])].map(([test, { outcome, seconds }]) => [test, outcome, seconds])
      : null,
    progress_mark: request.progressMark ?? null,
    folder_order: request.isShown ? 'sorted' : (request.variation ?? 0) % 2 === 1 ? 'reversed' : null,
    stops_if_unloaded: request.stopIfUnloaded ?? false,
    lists_leftovers: request.listsLeftovers ?? false,
    output: paths.output,
    bytecode_cache: null,
  };
}

function targets(settings: PythonSettings, request: ProcessRequest, tree: Tree): string[] {
  const files = request.only && !request.collectAll ? unique(request.only.map(fileOfTest)) : [];
  // pytest takes a bracket in an argument for the start of a test's parameters.
  const wanted =
    files.length > 0 && !files.some((file) => file.includes('[')) ? files : settings.pytest.paths;
  // One missing path would stop the whole run.
  const present = wanted.filter((path) => tree.has(path) || hasFolder(tree, path));
  return present.length > 0 ? present : [settings.pytest.cwd];
}

function hasFolder(tree: Tree, folder: string): boolean {
  for (const path of tree.keys()) if (folder === '.' || path.startsWith(`${folder}/`)) return true;
  return false;
}

export function renderIni({ pytest: { ini } }: PythonSettings): string {
  const entries = Object.entries(ini).map(([key, value]) => `${key} = ${value.replaceAll('\n', '\n    ')}\n`);
  return `[pytest]\n${entries.join('')}`;
}
