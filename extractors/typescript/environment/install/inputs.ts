import { posix } from 'node:path';
import semver from 'semver';
import { applyEdits, type Tree, type TreeFile, textFile } from '../../../../tree/tree.js';
import { isWithin, joinPath, readText } from '../../../shared/config/files.js';
import { type ConfigTable, entriesAt } from '../../../shared/config/values.js';
import type { TypeScriptSettings } from '../../settings/schema.js';
import { DEPENDENCY_KEYS, dependenciesOf, MANIFEST, readManifest } from '../project/manifest.js';
import { localDependencies, membersOf, ownFolders, PNPM_WORKSPACE } from '../project/workspaces.js';
import { withAnyRegistry } from './lock-text.js';
import { managerOf } from './managers.js';

export type InstallSettings = Pick<TypeScriptSettings, 'installer' | 'overrides'> & {
  suite: Pick<TypeScriptSettings['suite'], 'cwd' | 'runner'>;
};

const SETTINGS =
  /^(pnpm-workspace\.yaml|\.pnpmfile\.[cm]js|\.yarn\/(releases|plugins|patches)\/.*|patches\/.*|.*\.patch)$/;
/** These would run the project's code, name its files, or ask for other versions of the tools than were chosen. */
const UNUSED_KEYS = [
  'scripts',
  'exports',
  'imports',
  'typesVersions',
  'files',
  'packageManager',
  'devEngines',
  'volta',
];
const YARN_SETTINGS = '.yarnrc.yml';
/** npm refuses it beside the day that we give. */
const LIMITS_AGE = /^\s*min-release-age\s*=/;
const NAMES_A_SECRET = /\$\{|_auth|_password/;

/** Whether the user's `install` commands make the install read the source. */
export function installNeedsSource({ settings }: { settings: Pick<InstallSettings, 'overrides'> }): boolean {
  return settings.overrides.install !== undefined;
}

/** The files that an installer reads, with this lock file. Of the project's code, they hold only the installer's own plugins. */
export function installInputs(tree: Tree, settings: InstallSettings, lock: string | undefined): Tree {
  const { installer, overrides } = settings;
  const root = installer.folder;
  const lockFile = joinPath(root, managerOf(installer).lockFile);
  const text = installNeedsSource({ settings }) ? readText(tree, lockFile) : lock;
  const locked = new Map(text ? [[lockFile, textFile(withAnyRegistry(text))]] : []);
  if (installNeedsSource({ settings })) return applyEdits(tree, locked);

  const folders = ownFolders(tree, root);
  const archives = new Set(folders.flatMap((folder) => localDependencies(tree, folder)));
  const files = [...tree].filter(
    ([path]) => archives.has(path) || (isWithin(root, path) && SETTINGS.test(posix.relative(root, path))),
  );
  const manifests = folders.map((folder): [string, TreeFile] => {
    const own = readManifest(tree, folder) ?? {};
    const added = [
      ...(settings.suite.runner === 'jest' ? missingFramework(own) : []),
      ...((folder === root && overrides.packages) || []),
    ];
    const manifest = forInstall(own, added, overrides.without);
    const listed = lock && installer.name === 'npm' ? withoutTags(manifest) : manifest;
    return [joinPath(folder, MANIFEST), textFile(`${JSON.stringify(listed, null, 2)}\n`)];
  });
  const rc = ['.npmrc', ...(tree.has(joinPath(root, YARN_SETTINGS)) ? [YARN_SETTINGS] : [])].map(
    (name): [string, TreeFile] => {
      const lines = (readText(tree, joinPath(root, name)) ?? '').split('\n');
      return [
        joinPath(root, name),
        textFile(lines.filter((line) => !NAMES_A_SECRET.test(line) && !LIMITS_AGE.test(line)).join('\n')),
      ];
    },
  );
  return new Map([...files, ...manifests, ...rc, ...missingMembers(tree, installer), ...locked]);
}

/** pnpm does not read the `workspaces` of a project that was made for another installer, such as Bun. */
function missingMembers(tree: Tree, { name, folder }: InstallSettings['installer']): Tree {
  const path = joinPath(folder, PNPM_WORKSPACE);
  const packages = membersOf(tree, folder).map((member) => posix.relative(folder, member));
  const isMissing = name === 'pnpm' && packages.length > 0 && !tree.has(path);
  return new Map(isMissing ? [[path, textFile(JSON.stringify({ packages }))]] : []);
}

/** featcarve follows tests through jest-circus, which comes with Jest only since 27. */
function missingFramework(manifest: ConfigTable): string[] {
  const listed = dependenciesOf(manifest);
  const major = semver.coerce(listed.get('jest'))?.major;
  return (major === 25 || major === 26) && !listed.has('jest-circus') ? [`jest-circus@^${major}`] : [];
}

/** Where its lock file has no address, npm looks a tag such as `latest` up again, and then rejects the lock file. */
function withoutTags(manifest: ConfigTable): ConfigTable {
  const isTag = (range: unknown): boolean =>
    typeof range === 'string' && /^[a-z][\w.-]*$/i.test(range) && !semver.validRange(range);
  const lists = DEPENDENCY_KEYS.filter((key) => key in manifest).map((key) => [
    key,
    Object.fromEntries(entriesAt(manifest, key).map(([name, range]) => [name, isTag(range) ? '*' : range])),
  ]);
  return { ...manifest, ...Object.fromEntries(lists) };
}

function forInstall(
  manifest: ConfigTable,
  added: readonly string[] = [],
  without: readonly string[] = [],
): ConfigTable {
  const ranges = added.map((spec): [string, string] => {
    const [, name = spec, range = '*'] = /^(@?[^@]+)@(.+)$/.exec(spec) ?? [];
    return [name, range];
  });
  const leftOut = new Set([...without, ...ranges.map(([name]) => name)]);
  const lists = DEPENDENCY_KEYS.flatMap((key) => {
    const kept = entriesAt(manifest, key).filter(([name]) => !leftOut.has(name));
    const entries = key === 'devDependencies' ? [...kept, ...ranges] : kept;
    return key in manifest || entries.length > 0 ? [[key, Object.fromEntries(entries)]] : [];
  });
  const rest = Object.entries(manifest).filter(([key]) => !UNUSED_KEYS.includes(key));
  return Object.fromEntries([...rest, ...lists]);
}
