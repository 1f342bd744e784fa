import { posix } from 'node:path';
import { join as shellJoin } from 'shlex';
import { unique } from '../../../../base/collections.js';
import type { Overrides, Service } from '../../../../dataset/schema/environment.js';
import type { Tree } from '../../../../tree/tree.js';
import type { Cure, SuiteProblem } from '../../../seam/cure.js';
import { exampleVariables } from '../../../shared/ci/env-files.js';
import type { PythonEnvironment } from '../../settings/schema.js';
import { moduleOfPath } from '../project/layout.js';
import { type PythonProject, readProject } from '../project/project.js';
import { cureImport, cureMissingModule } from './imports.js';

export interface FailedSuite {
  project: PythonProject;
  record: PythonEnvironment;
  /** What went wrong, in the words of the tests or their runner. */
  text: string;
}

const PROGRAMS: Readonly<Record<string, string>> = {
  msgfmt: 'gettext',
  dot: 'graphviz',
  pdftotext: 'poppler-utils',
};
const LIBRARIES: readonly [RegExp, string][] = [
  [/libGL\.so/, 'libgl1'],
  [/lib(glib|gthread|gobject)-2/, 'libglib2.0-0'],
  [/failed to find libmagic/, 'libmagic1'],
  [/libpq\.so|libpq library not found/, 'libpq5'],
  [/libpango/, 'libpangoft2-1.0-0'],
  [/libcairo/, 'libcairo2'],
  [/find the GDAL library/, 'gdal-bin'],
];
const OTHER_SERVERS: readonly [RegExp, string][] = [
  [/connect to (local )?(MySQL )?server (on|through)|:3306\b/, 'MySQL'],
  [/ServerSelectionTimeoutError|:27017\b/, 'MongoDB'],
  [/:9200\b/, 'Elasticsearch'],
  [/:5672\b|\bamqp\b.*[Rr]efused/, 'RabbitMQ'],
  [/DockerException|testcontainers/, 'Docker'],
];

export function cureSuite(source: Tree, record: PythonEnvironment, problem: SuiteProblem): Cure | undefined {
  switch (problem.kind) {
    case 'error':
      return cureError(source, record, problem.text);
    case 'hanging': {
      const { cwd } = record.settings.pytest;
      const ignore = (file: string): string => `--ignore=${cwd === '.' ? file : file.slice(cwd.length + 1)}`;
      const advice = 'Tests in these files hang, as when they wait for a network.';
      return { advice, overrides: { pytest_args: problem.files.map(ignore) } };
    }
    case 'too-flaky':
      return { advice: 'Leave the files with such tests out, with "--ignore=FILE" under "pytest_args".' };
    case 'no-own-code':
      return {
        advice:
          'They test an installed package, or a program that is not Python. If that package is in this repository, name its folder under "packages", as "./FOLDER".',
      };
  }
}

/** What would cure a failure of the tests, where its text shows the cause. */
export function cureError(source: Tree, record: PythonEnvironment, text: string): Cure | undefined {
  const found = { project: readProject(source, record.settings.pytest.cwd), record, text };
  const cures = [
    cureMissingModule,
    missingServer,
    missingVariable,
    missingRole,
    missingFolder,
    missingPackage,
    cureImport,
    runnerOptions,
  ];
  return cures.map((cure) => cure(found)).find(Boolean);
}

function missingServer({ record: { settings }, text }: FailedSuite): Cure | undefined {
  const have = (settings.services ?? []).map(({ name }) => name);
  const signs: [Service['name'], RegExp][] = [
    [
      'postgresql',
      /connection to server (at|on socket)|could not connect to server|Connect call failed .*5432|could not translate host name|psycopg.*(connection failed|resolve host)/,
    ],
    ['redis', /Error -?\d+ connecting to \S+:\d+|Connect call failed .*6379/],
  ];
  const [name] = signs.find(([, sign]) => sign.test(text)) ?? [];
  const [, host] = /(?:host name "|resolve host '|Error -\d+ connecting to )([\w.-]+)/.exec(text) ?? [];
  if (name && !have.includes(name))
    return {
      advice: `The tests need a ${name} server, which featcarve can run for them.`,
      overrides: { services: [...have, name] },
    };
  if (name) {
    const where = host ? `at the host "${host}"` : 'on another port';
    const port = settings.services?.find((service) => service.name === name)?.port;
    return {
      advice: `The tests look for ${name} ${where}, and it is at 127.0.0.1:${port}. Set the variable that names it under "env".`,
    };
  }
  const [, other] = OTHER_SERVERS.find(([sign]) => sign.test(text)) ?? [];
  if (!other) return undefined;
  return {
    advice: `The tests need ${other}, and featcarve runs only PostgreSQL and Redis. No entry can cure that, unless a variable ("env") makes the project use another.`,
  };
}

function missingVariable({ project, record, text }: FailedSuite): Cure | undefined {
  const names = unique(
    [
      ...text.matchAll(
        /(?:KeyError: '|Set the |[Ee]nvironment variable ["'`]?|UndefinedValueError: )([A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]{4,})\b/g,
      ),
      ...text.matchAll(
        /\b([A-Z][A-Z\d]*(?:_[A-Z\d]+)+)["'`]? (?:environment variable|env var|is not set|must be set|setting must not be empty)/g,
      ),
      ...(/validation errors? for \w*(Settings|Config)/.test(text)
        ? text.matchAll(/^\W*(\w+)\n\W+[Ff]ield required/gm)
        : []),
    ].map(([, name = '']) => name.toUpperCase()),
  ).filter((name) => name !== 'DJANGO_SETTINGS_MODULE');
  if (/settings are not configured/.test(text)) {
    const file = project.files.find((path) => /(^|\/)(test_)?settings(\/test\w*|\/dev\w*)?\.py$/.test(path));
    const module = file && moduleOfPath(posix.relative(project.folder, file));
    const plugin = record.settings.pytest.django_command ? {} : { packages: ['pytest-django'] };
    const overrides = module ? { ...plugin, env: { DJANGO_SETTINGS_MODULE: module } } : undefined;
    return { advice: 'Django needs DJANGO_SETTINGS_MODULE to name the settings for the tests.', overrides };
  }
  if (names.length === 0) return undefined;
  const examples = exampleVariables(project);
  return {
    advice: `The tests need ${names.join(', ')} to be set. If a stand-in will not do, give a secret through "pass_env".`,
    overrides: { env: Object.fromEntries(names.map((name) => [name, examples[name] || 'test'])) },
  };
}

function missingRole({ record, text }: FailedSuite): Cure | undefined {
  const [, kind, name] = /FATAL: +(role|database) "([\w-]+)" does not exist/.exec(text) ?? [];
  if (!name) return undefined;
  const program = kind === 'role' ? ['createuser', '-s'] : ['createdb'];
  const command = [...program, '-h', '127.0.0.1', '-U', 'postgres', name];
  return { advice: `PostgreSQL has no ${kind} "${name}".`, overrides: setupWith(command, record) };
}

function missingFolder({ project, record, text }: FailedSuite): Cure | undefined {
  const [, path] =
    /No such file or directory: '<workspace>\/([^']+)'|Directory '(?:<workspace>\/)?([^']+)' does not exist/
      .exec(text)
      ?.filter(Boolean) ?? [];
  const database = /unable to open database file/.test(text) ? databaseFolder(project) : undefined;
  const folder = path === undefined ? database : /\.\w+$/.test(path) ? posix.dirname(path) : path;
  if (!folder || project.files.some((file) => file.startsWith(`${folder}/`))) return undefined;
  const overrides = setupWith(['mkdir', '-p', posix.relative(project.folder, folder)], record);
  return { advice: `The tests need the folder ${folder}, which git does not hold.`, overrides };
}

/** SQLite does not say which file it could not open. */
function databaseFolder({ tree, files, folder }: PythonProject): string | undefined {
  const named = /["'/](\w+)(?:["']\s*[,/]\s*["']|\/)[\w.-]+\.(?:sqlite3?|db)["']/;
  const [name] = files.flatMap((path) =>
    path.endsWith('.py') ? (named.exec(`${tree.get(path)?.bytes}`)?.[1] ?? []) : [],
  );
  return name && posix.join(folder, name);
}

function missingPackage({ text }: FailedSuite): Cure | undefined {
  const [, program] =
    /No such file or directory: '([a-z][\w-]*)'|Can't find (msgfmt)/.exec(text)?.filter(Boolean) ?? [];
  const name =
    LIBRARIES.find(([sign]) => sign.test(text))?.[1] ?? (program && (PROGRAMS[program] ?? program));
  if (!name) return undefined;
  return {
    advice: `The tests need the system package ${name}. Without Docker, install it on this machine.`,
    overrides: { apt: [name] },
  };
}

function runnerOptions({ text }: FailedSuite): Cure | undefined {
  const [, option] = /unrecognized arguments: (--[\w-]+)/.exec(text) ?? [];
  const [, fixture] = /fixture '(\w+)' not found/.exec(text) ?? [];
  if (!option && !fixture) return undefined;
  const what = option ? `the option ${option}` : `the fixture "${fixture}"`;
  return {
    advice: `The project declares no plugin that gives pytest ${what}. Add the one that does under "packages".`,
  };
}

/** The override replaces the detected steps, so it must repeat them. */
function setupWith(command: string[], { settings }: PythonEnvironment): Overrides {
  return { setup: [shellJoin(command), ...(settings.overrides.setup ?? settings.setup ?? [])] };
}
