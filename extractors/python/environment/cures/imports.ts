import { posix } from 'node:path';
import type { Cure } from '../../../seam/cure.js';
import { declaredGroups } from '../dependencies/groups.js';
import { distributionOf, providesAny } from '../dependencies/package-names.js';
import { requirementName } from '../dependencies/requirement.js';
import { lockedNames } from '../install/inventory.js';
import { minorOf } from '../interpreter/versions.js';
import type { FailedSuite } from './suite.js';

/** The last Python that had each of these in its standard library. */
const REMOVED: Readonly<Record<string, RegExp>> = {
  '3.11': /^(imp|asyncore|asynchat|smtpd)$/,
  '3.12': /^(cgi|cgitb|crypt|imghdr|telnetlib|pipes|audioop|nntplib|sndhdr|uu|xdrlib|lib2to3)$/,
};

export function cureMissingModule({ project, record, text }: FailedSuite): Cure | undefined {
  const [, whole, module] =
    /No module named '((\w+)[\w.]*)'/.exec(text) ?? /Error loading ((psycopg2|MySQLdb)) /.exec(text) ?? [];
  if (!module) return undefined;
  const { settings } = record;
  if (module === 'distutils' || module === 'pkg_resources')
    return { advice: `setuptools has ${module}.`, overrides: { packages: ['setuptools<80.9'] } };
  const [python] = Object.entries(REMOVED).find(([, names]) => names.test(module)) ?? [];
  if (python) return { advice: `Python ${python} is the last that has ${module}.`, overrides: { python } };

  const isTop = (path: string): boolean => !project.tree.has(posix.join(path, '__init__.py'));
  const ownFile = new RegExp(`^(?:(.*)/)?${module}(?:/.*)?\\.py$`);
  const [home] = [...project.tree.keys()]
    .filter((path) => ownFile.test(path))
    .map((path) => ownFile.exec(path)?.[1] ?? '.')
    .filter(isTop)
    .sort((a, b) => a.length - b.length);
  if (home !== undefined && whole !== module && settings.import_roots.includes(home))
    return { advice: `The repository has no ${whole}. If a step makes it, give that step under "setup".` };
  if (home !== undefined && whole === module) {
    const folder = posix.relative(project.folder, home).replace(/\/(src|lib|python)$/, '');
    return {
      advice: `${module} is the repository's own code, in ${home}.`,
      overrides: { packages: [`./${folder}`] },
    };
  }

  const declared = declaredGroups(project, settings.project.metadata.METADATA, minorOf(settings.python))
    .flatMap(({ entries }) => entries)
    .flatMap((entry) => (entry.kind === 'package' ? requirementName(entry.text) : []))
    .find((name) => providesAny(name, new Set([module])));
  const name = declared === 'psycopg2' || !declared ? distributionOf(module) : declared;
  if (lockedNames(record.lock).includes(name)) return olderRelease(name, record.lock, `has no ${whole}`);
  const advice = declared
    ? `The project lists ${name}, but not for its tests.`
    : `The project declares no package for the module ${module}. Check that ${name} is the one that it means.`;
  return { advice, overrides: { packages: [name] } };
}

/** A name that an installed package does not have, most often because a later release removed it. */
export function cureImport({ record, text }: FailedSuite): Cure | undefined {
  const [, missing, module = ''] =
    /cannot import name '(\w+)' from '(\w+)/.exec(text) ??
    /(?=module '\w+[\w.]*' has no attribute '(\w+)')module '(\w+)/.exec(text) ??
    [];
  if (!missing) return undefined;
  if (module === 'collections' && record.settings.python.startsWith('3.1'))
    return {
      advice: `Python 3.9 is the last that has collections.${missing}.`,
      overrides: { python: '3.9' },
    };
  const name = lockedNames(record.lock).find((each) => providesAny(each, new Set([module])));
  return name ? olderRelease(name, record.lock, `has no ${missing}`) : undefined;
}

function olderRelease(name: string, lock: string, lack: string): Cure {
  const [, version = '', major, minor] =
    new RegExp(`^${name}==((\\d+)(?:\\.(\\d+))?.*)`, 'm').exec(lock) ?? [];
  const advice = `${name} ${version} ${lack}, so the project needs another release, probably an older one.`;
  return { advice, overrides: major ? { packages: [`${name}<${major}.${minor ?? 0}`] } : undefined };
}
