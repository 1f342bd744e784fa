import { posix } from 'node:path';
import { closure } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';
import { joinPath } from '../config/files.js';
import { entriesAt, stringAt, stringsAt, valueAt } from '../config/values.js';
import { readArguments, valuesOf } from './arguments.js';
import { readEnvFile } from './env-files.js';
import { type CiContainer, container, mapVariables, type Variables } from './job.js';
import { interpolate, pathFrom, type ShellCommand } from './shell.js';
import { readYaml, variablesAt } from './yaml.js';

const FLAGS = /^(-[dTit]|--(detach|rm|wait|build|no-.*|force-.*|remove-orphans|service-ports|quiet-pull))$/;
const USUAL_FILES = ['compose', 'docker-compose', 'compose.override', 'docker-compose.override'].flatMap(
  (name) => [`${name}.yml`, `${name}.yaml`],
);

/** What a Docker command starts, and what it then runs in one of those containers. */
interface DockerEffect {
  containers: CiContainer[];
  inner?: Pick<ShellCommand, 'words' | 'variables'>;
}

export function readDockerCommand(tree: Tree, { words, folder }: ShellCommand): DockerEffect {
  const [program, verb, ...rest] =
    words[0] === 'docker-compose' ? ['docker', 'compose', ...words.slice(1)] : words;
  if (program !== 'docker' && program !== 'podman') return { containers: [] };
  const outer = readArguments(rest, FLAGS, true);
  if (verb === 'run') {
    const [image = '', ...command] = outer.positionals;
    const variables = variablesAt(valuesOf(outer, '-e', '--env'));
    const ports = valuesOf(outer, '-p', '--publish');
    return { containers: [container(image, { variables, ports, command: command.join(' ') })] };
  }
  const [action = '', ...tail] = outer.positionals;
  if (verb !== 'compose' || !['up', 'run', 'exec'].includes(action)) return { containers: [] };

  const files = valuesOf(outer, '-f', '--file');
  const services = composeServices(tree, folder, files.length > 0 ? files : undefined);
  const { positionals } = readArguments(tail, FLAGS, action !== 'up');
  const all = positionals.length > 0 ? positionals : services.keys();
  const started = closure(
    action === 'up' ? all : positionals.slice(0, 1),
    (name) => services.get(name)?.needs ?? [],
  );
  const containers = [...started].flatMap((name) => services.get(name) ?? []);
  if (action === 'up') return { containers };
  return { containers, inner: { words: positionals.slice(1), variables: containers[0]?.variables ?? {} } };
}

/** The services of some Compose files, by name. Later files add to the earlier ones. */
export function composeServices(
  tree: Tree,
  folder: string,
  files: readonly string[] = USUAL_FILES,
): Map<string, CiContainer & { needs: string[] }> {
  const services = new Map<string, CiContainer & { needs: string[] }>();
  for (const file of files.map((name) => pathFrom(folder, name))) {
    const beside = (name: string): Variables => readEnvFile(tree, joinPath(posix.dirname(file), name));
    const dotEnv = beside('.env');
    const fill = (text: string): string => interpolate(text, dotEnv);
    for (const [host, service] of entriesAt(readYaml(tree, file), 'services')) {
      const known = services.get(host) ?? { ...container('', { host }), needs: [] };
      const own = mapVariables(variablesAt(service, 'environment'), fill);
      const needs = valueAt(service, 'depends_on');
      services.set(host, {
        host,
        // A service that builds its own image is often a stock server with a script added, and named after it.
        image: fill(stringAt(service, 'image') ?? (known.image || host)),
        variables: Object.assign({}, known.variables, ...stringsAt(service, 'env_file').map(beside), own),
        ports: [...known.ports, ...stringsAt(service, 'ports').map(fill)],
        command: fill(stringsAt(service, 'command').join(' ')) || known.command,
        needs: [...known.needs, ...stringsAt(needs), ...entriesAt(needs).map(([name]) => name)],
      });
    }
  }
  return services;
}
