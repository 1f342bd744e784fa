import { unique } from '../../../base/collections.js';
import type { Service } from '../../../dataset/schema/environment.js';
import { type ProjectFolder, readText } from '../config/files.js';
import { composeServices } from './compose.js';
import type { CiConventions } from './conventions.js';
import { exampleVariables } from './env-files.js';
import { type CiContainer, container, isKnown, type Variables } from './job.js';
import type { ProjectCi } from './project-ci.js';

const KINDS = {
  postgresql: { image: /postgres(?!t)|postgis|pgvector|timescale/, port: 5432 },
  redis: { image: /(redis|valkey)(?![-_]?(commander|insight|exporter))/, port: 6379 },
} as const;

const POSTGRES_URL =
  /postg(?:res|resql|is)(?:\+\w+)?:\/\/(?:(\w[\w-]*)(?::[^@\s]*)?@)?[\w.-]*(?::(\d+))?\/([\w-]+)/g;
const REDIS_URL = /redis:\/\/(?:\w*:([^@\s{$]+)@)?[\w.-]+(?::(\d+))?/;
/** Each user and each database costs a little time in every run. */
const MAX_NAMES = 6;

interface Servers {
  services: Service[];
  /** The host names that the project's settings may use for them. */
  hosts: string[];
}

/** The servers that the tests' job has, or those that the user `named`, set up as the project expects them. */
export function findServers(
  project: ProjectFolder,
  ci: ProjectCi,
  named: readonly Service['name'][] | undefined,
  { settingsFile, databaseUser }: CiConventions,
): Servers {
  const ofJob = [...ci.containers, ...startedByHand(ci)];
  const is = (name: Service['name']) => (server: CiContainer) => KINDS[name].image.test(server.image);
  const names = unique(named ?? (['postgresql', 'redis'] as const).filter((name) => ofJob.some(is(name))));
  if (names.length === 0) return { services: [], hosts: [] };

  const composed = unique([project.folder, '.']).flatMap((folder) => [
    ...composeServices(project.tree, folder).values(),
  ]);
  const variables = { ...exampleVariables(project), ...ci.test?.variables };
  const settings = project.files
    .filter((path) => settingsFile.test(path))
    .map((path) => readText(project.tree, path));
  const text = [...Object.values(variables), ...settings].join('\n');
  const all = [...ofJob, ...composed];
  return {
    services: names.map((name) => {
      const server = all.find(is(name)) ?? container(name);
      return name === 'redis' ? redis(server, variables) : postgresql(server, variables, text, databaseUser);
    }),
    hosts: unique(names.flatMap((name) => all.filter(is(name)).map(({ host }) => host))),
  };
}

/** CI machines come with some servers installed, which a job only has to start. */
function startedByHand({ before }: ProjectCi): CiContainer[] {
  return before
    .map(({ words }) => words.join(' '))
    .filter((line) => /^(sudo )?(systemctl|service|apt(-get)? .*install|redis-server|pg_ctl)/.test(line))
    .flatMap((line) => line.match(/(?<= |^)(postgresql|redis)(?=-server|-\d+(?: |$)|\.service| |$)/g) ?? [])
    .map((name) => container(name));
}

function postgresql(server: CiContainer, variables: Variables, text: string, databaseUser: RegExp): Service {
  const urls = [...text.matchAll(POSTGRES_URL)];
  const called = (pattern: RegExp): string[] =>
    [server.variables, variables]
      .flatMap(Object.entries)
      .flatMap(([name, value]) => (pattern.test(name) ? value : []));
  const tidy = (names: (string | undefined)[]): string[] =>
    unique(names.filter((name) => name !== undefined))
      .filter((name) => /^[\w-]+$/.test(name) && name !== 'postgres')
      .slice(0, MAX_NAMES);
  const [owner] = called(/^POSTGRES_USER$/);
  const [firstUrl] = Object.values(variables).join('\n').matchAll(POSTGRES_URL);
  return {
    name: 'postgresql',
    port: portOf('postgresql', server, firstUrl?.[2]),
    users: tidy([
      ...called(/(POSTGRES(QL)?|DB|DATABASE|PG|SQL)_?USER(NAME)?$/),
      ...urls.map((url) => url[1]),
      ...[...text.matchAll(databaseUser)].map(([, user]) => user),
    ]),
    databases: tidy([
      ...called(/(POSTGRES(QL)?_(DB|DATABASE|NAME)|(DB|DATABASE)_(NAME|DATABASE)|PGDATABASE)$/),
      // The official image makes one that is named after its user.
      server.variables.POSTGRES_DB ? undefined : owner,
      ...urls.map((url) => url[3]),
    ]),
  };
}

function redis(server: CiContainer, variables: Variables): Service {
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
function portOf(name: Service['name'], { ports }: CiContainer, inUrl: string | undefined): number {
  const published = ports.map((mapping) => /(\d+):(\d+(\/tcp)?)?$/.exec(mapping)?.[1]).find(Boolean);
  const port = Number(published ?? inUrl);
  return port >= 1024 && port < 65536 ? port : KINDS[name].port;
}
