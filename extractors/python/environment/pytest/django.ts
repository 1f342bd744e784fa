import { posix } from 'node:path';
import { readArguments, valuesOf } from '../../../shared/ci/arguments.js';
import { isKnown } from '../../../shared/ci/job.js';
import { pathFrom, type ShellCommand } from '../../../shared/ci/shell.js';
import { isWithin, readText } from '../../../shared/config/files.js';
import { isPytest } from '../ci/commands.js';
import { moduleOfPath } from '../project/layout.js';
import type { PythonProject } from '../project/project.js';

/** How a Django project's tests get their settings. */
interface DjangoSetup {
  /** Where Django's own runner starts them: the arguments for Python. Otherwise pytest-django is used. */
  command?: string[];
  /** The settings module, where pytest-django would not find it. */
  settings?: string;
  /** The folder of `manage.py`, from which its apps are imported. */
  roots: string[];
}

interface DjangoHints {
  test: ShellCommand | undefined;
  /** The project's pytest options or settings name a settings module. */
  isConfigured: boolean;
  /** The texts of its test files, with their helpers. */
  texts: readonly string[];
}

const SCRIPT = /^(manage|run_?tests?)\.py$/;
const TEST_SETTINGS =
  /(^|\/)(test(s|ing)?_settings|settings[_/]test(s|ing)?|test(s|ing|_?(app|proj(ect)?))?\/(\w+\/)?settings)\.py$/;
const SAMPLE = /(^|\/)(docs?|examples?|demo)[^/]*\/|\{\{/;
const PYTEST_DJANGO = /\bdjango_db\b|\bpytest_django\b|def \w+\([^)]*\b(admin_client|django_user_model|rf)\b/;
const NAMED_SETTINGS = /DJANGO_SETTINGS_MODULE["']\]?\s*[,=]\s*["']([\w.]+)["']/;

export function findDjango(
  project: PythonProject,
  { test, isConfigured, texts }: DjangoHints,
): DjangoSetup | undefined {
  const { tree, folder, files } = project;
  const textOf = (path: string): string => readText(tree, path) ?? '';
  const scripts = files
    .filter((path) => SCRIPT.test(posix.basename(path)) && /\bdjango\b/i.test(textOf(path)))
    .filter((path) => !SAMPLE.test(posix.relative(folder, path)))
    .sort(
      (a, b) => depthOf(a) - depthOf(b) || Number(a.endsWith('manage.py')) - Number(b.endsWith('manage.py')),
    );
  const manage = scripts.find((path) => path.endsWith('manage.py'));
  const roots = manage ? [posix.dirname(manage)] : [];
  if (isConfigured) return { roots };
  if (!manage && !texts.some((text) => /^\s*(from|import) (django|rest_framework)\b/m.test(text)))
    return undefined;

  const inCi = test && commandOf(project, test);
  if (inCi?.[0] === '-m' && test) return { command: inCi, roots: [test.folder] };
  if (inCi) return { command: inCi, roots: [posix.dirname(pathFrom(folder, inCi[0] ?? ''))] };
  if (texts.some((text) => /\bsettings\.configure\(|\bdjango\.setup\(/.test(text)) && test && isPytest(test))
    return { roots };
  const named = scripts.map((path) => NAMED_SETTINGS.exec(textOf(path))?.[1]).find(Boolean);
  const forTests = test?.variables.DJANGO_SETTINGS_MODULE ?? findTestSettings(project, roots[0]);
  const settings = forTests ?? named;
  const [script] = scripts.filter((path) => !/\bpytest\b/.test(textOf(path)));
  if ((test && isPytest(test)) || texts.some((text) => PYTEST_DJANGO.test(text))) return { settings, roots };
  if (script) {
    const path = posix.relative(folder, script);
    const chosen = forTests ? [`--settings=${forTests}`] : [];
    const command = script === manage ? [path, 'test', ...chosen] : [path];
    return { command, roots: [posix.dirname(script)] };
  }
  return settings
    ? { command: ['-m', 'django', 'test', `--settings=${settings}`], roots: [folder] }
    : undefined;
}

/** Keeps the choice of settings, and leaves the choice of tests and reports to pytest. */
function commandOf({ tree, folder }: PythonProject, test: ShellCommand): string[] | undefined {
  const [program = '', ...args] = test.words;
  const line = readArguments(args, /^$/);
  const chosen = ['--settings', '--pythonpath', '--configuration'].flatMap((name) =>
    valuesOf(line, name)
      .filter(isKnown)
      .map((value) => `${name}=${value}`),
  );
  if (/^django(-admin)?$/.test(program)) return ['-m', 'django', 'test', ...chosen];
  const script = pathFrom(test.folder, args[0] ?? '');
  const text = program === 'python' ? (readText(tree, script) ?? '') : '';
  if (!/\bdjango\b/i.test(text) || /\bpytest\b/.test(text)) return undefined;
  return [posix.relative(folder, script), ...(args[1] === 'test' ? ['test'] : []), ...chosen];
}

/** The module of settings that is named as the tests' own. `root` is the folder that it is imported from. */
function findTestSettings({ tree, files, folder }: PythonProject, root = folder): string | undefined {
  // A `test_settings.py` may also be the tests of some settings.
  const [found] = files
    .filter((path) => isWithin(root, path))
    .map((path) => posix.relative(root, path))
    .filter((path) => TEST_SETTINGS.test(path) && !SAMPLE.test(path))
    .filter((path) => /\b(INSTALLED_APPS|import \*)/.test(readText(tree, posix.join(root, path)) ?? ''))
    .sort((a, b) => depthOf(a) - depthOf(b));
  return found && moduleOfPath(found);
}

function depthOf(path: string): number {
  return path.split('/').length;
}
