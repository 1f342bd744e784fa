import { unique } from '../../../../base/collections.js';
import type { Service } from '../../../../dataset/schema/environment.js';
import { type PythonProject, readText } from '../project/project.js';
import { composeServices } from './compose.js';
import { exampleVariables } from './env-files.js';
import type { Instructions } from './instructions.js';
import { type Container, container, isKnown, type Variables } from './job.js';

const KINDS = {
  postgresql: { image: /postgres(?!t)|postgis|pgvector|timescale/, port: 5432 },
  redis: { image: /(redis|valkey)(?![-_]?(commander|insight|exporter))/, port: 6379 },
} as const;

const SETTINGS_FILE =
  /(^|\/)(conftest|config|settings|database|db)(\.py|\/\w+\.py)$|(^|\/)(alembic|pytest|tox)\.ini$/;
const POSTGRES_URL =
  /postg(?:res|resql|is)(?:\+\w+)?:\/\/(?:(\w[\w-]*)(?::[^@\s]*)?@)?[\w.-]*(?::(\d+))?\/([\w-]+)/g;
const REDIS_URL = /redis:\/\/(?:\w*:([^@\s{$]+)@)?[\w.-]+(?::(\d+))?/;
/** Each costs a little time in every run. */
const MAX_NAMES = 6;

export interface Servers {
  services: Service[];
  /** The names that the project's settings may call them by. */
  hosts: string[];
}

/** The servers that the tests' job has, or those that the user `named`, set up as the project expects them. */
export function findServers(
  project: PythonProject,
  instructions: Instructions,
  named: readonly Service['name'][] | undefined,
): Servers {
  const ofJob = [...instructions.containers, ...startedByHand(instructions)];
  const is =
    (name: Service['name']) =>
    ({ image }: Container) =>
      KINDS[name].image.test(image);
  const names = unique(named ?? (['postgresql', 'redis'] as const).filter((name) => ofJob.some(is(name))));
  if (names.length === 0) return { services: [], hosts: [] };

  const composed = unique([project.folder, '.']).flatMap((folder) => [
    ...composeServices(project.tree, folder).values(),
  ]);
  const variables = { ...exampleVariables(project), ...instructions.test?.variables };
  const settings = project.files.filter((path) => SETTINGS_FILE.test(path));
  const text = [...Object.values(variables), ...settings.map((path) => readText(project.tree, path))].join(
    '\n',
  );
  const all = [...ofJob, ...composed];
  return {
    services: names.map((name) => {
      const server = all.find(is(name)) ?? container(name);
      return name === 'redis' ? redis(server, variables) : postgresql(server, variables, text);
    }),
    hosts: unique(names.flatMap((name) => all.filter(is(name)).map(({ host }) => host))),
  };
}

/** Runners come with some servers installed, which a job only has to start. */
function startedByHand({ before }: Instructions): Container[] {
  return before
    .map(({ words }) => words.join(' '))
    .filter((line) => /^(sudo )?(systemctl|service|apt(-get)? .*install|redis-server|pg_ctl)/.test(line))
    .flatMap((line) => line.match(/(?<= |^)(postgresql|redis)(?=-server|-\d+(?: |$)|\.service| |$)/g) ?? [])
    .map((name) => container(name));
}

function postgresql(server: Container, variables: Variables, text: string): Service {
  const urls = [...text.matchAll(POSTGRES_URL)];
  const called = (pattern: RegExp): string[] =>
    [server.variables, variables]
      .flatMap(Object.entries)
      .flatMap(([name, value]) => (pattern.test(name) ? value : []));
  const tidy = (names: (string | undefined)[]): string[] =>
    unique(names.filter((name) => name !== undefined))
      .filter((name) => /^[\w-]+$/.test(name) && name !== 'postgres')
      .slice(0, MAX_NAMES);
  const djangoUsers = [...text.matchAll(/["']USER["']:[^\n]*["']([\w-]+)["']\)?,/g)].map(([, user]) => user);
  const [owner] = called(/^POSTGRES_USER$/);
  return {
    name: 'postgresql',
    port: portOf(
      'postgresql',
      server,
      Object.values(variables).join('\n').matchAll(POSTGRES_URL).next().value?.[2],
    ),
    users: tidy([
      ...called(/(POSTGRES(QL)?|DB|DATABASE|PG|SQL)_?USER(NAME)?$/),
      ...urls.map((url) => url[1]),
      ...djangoUsers,
    ]),
    databases: tidy([
      ...called(/(POSTGRES(QL)?_(DB|DATABASE|NAME)|(DB|DATABASE)_(NAME|DATABASE)|PGDATABASE)$/),
      // The official image makes one that is named after its user.
      server.variables.POSTGRES_DB ? undefined : owner,
      ...urls.map((url) => url[3]),
    ]),
  };
}

function redis(server: Container, variables: Variables): Service {
  const [, inUrl, port] = REDIS_URL.exec(Object.values(variables).join('\n')) ?? [];
  const password =
    /--requirepass\s+"?([^\s"]+)/.exec(server.command)?.[1] ?? (server.variables.REDIS_PASSWORD || inUrl);
  return {
    name: 'redis',
    port: portOf('redis', server, port),
    ...(password && isKnown(password) && { password }),
  };
}

/** The published port, else the one in the project's URL, else the usual one. */
function portOf(name: Service['name'], { ports }: Container, inUrl: string | undefined): number {
  const published = ports.map((mapping) => /(\d+):(\d+(\/tcp)?)?$/.exec(mapping)?.[1]).find(Boolean);
  const port = Number(published ?? inUrl);
  return port >= 1024 && port < 65536 ? port : KINDS[name].port;
}
