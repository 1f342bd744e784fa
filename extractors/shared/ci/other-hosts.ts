import type { Tree } from '../../../tree/tree.js';
import {
  type ConfigTable,
  entriesAt,
  isTable,
  listAt,
  stringAt,
  stringsAt,
  valueAt,
} from '../config/values.js';
import { type CiJob, type CiStep, container, type Variables, type VersionKeys } from './job.js';
import { readYaml, variablesAt } from './yaml.js';

const MAX_NESTING = 5;

export function gitlabJobs(tree: Tree, keys: VersionKeys): CiJob[] {
  const file = '.gitlab-ci.yml';
  const root = readYaml(tree, file);
  const inherited = (job: unknown, depth = MAX_NESTING): unknown[] => [
    ...(depth > 0
      ? stringsAt(job, 'extends').flatMap((name) => inherited(valueAt(root, name), depth - 1))
      : []),
    job,
  ];
  return entriesAt(root)
    .filter(([name, job]) => !name.startsWith('.') && name !== 'default' && isTable(job))
    .map(([name, own]) => {
      const layers = [root, valueAt(root, 'default'), ...inherited(own)].filter(isTable);
      const job: ConfigTable = Object.assign({}, ...layers);
      const variables = Object.assign({}, ...layers.map((layer) => variablesAt(layer, 'variables')));
      const nameOf = (image: unknown): string => stringAt(image) ?? stringAt(image, 'name') ?? '';
      return {
        file,
        name,
        steps: [oneShell([job.before_script, job.script], variables)],
        containers: listAt(job, 'services').map((service) => {
          const host = stringAt(service, 'alias');
          return container(nameOf(service), { variables, ...(host && { host }) });
        }),
        versions: [nameOf(job.image)].filter((image) => image.includes(keys.name)),
      };
    });
}

export function circleJobs(tree: Tree, keys: VersionKeys): CiJob[] {
  const file = '.circleci/config.yml';
  return entriesAt(readYaml(tree, file), 'jobs').map(([name, job]) => {
    const [main, ...others] = listAt(job, 'docker');
    const shared = { ...variablesAt(main, 'environment'), ...variablesAt(job, 'environment') };
    return {
      file,
      name,
      steps: listAt(job, 'steps').map((step) =>
        oneShell([stringAt(step, 'run') ?? stringAt(step, 'run', 'command')], {
          ...shared,
          ...variablesAt(step, 'run', 'environment'),
        }),
      ),
      containers: others.map((other) =>
        container(stringAt(other, 'image') ?? '', { variables: variablesAt(other, 'environment') }),
      ),
      versions: stringsAt(main, 'image').filter((image) => image.includes(keys.name)),
    };
  });
}

export function travisJobs(tree: Tree, keys: VersionKeys): CiJob[] {
  const file = '.travis.yml';
  const root = readYaml(tree, file);
  if (!isTable(root)) return [];
  const exports = [...stringsAt(root, 'env', 'global'), ...stringsAt(root, 'env').slice(0, 1)];
  const phases = [root.before_install, root.install, root.before_script, root.script];
  return [
    {
      file,
      name: 'test',
      steps: [oneShell([exports.map((pairs) => `export ${pairs}`), phases], {})],
      containers: stringsAt(root, 'services').map((name) => container(name)),
      versions: entriesAt(root).flatMap(([key, values]) =>
        key.startsWith(keys.name) ? stringsAt(values) : [],
      ),
    },
  ];
}

function oneShell(lines: unknown[], variables: Variables): CiStep {
  const script = stringsAt(lines.flat(MAX_NESTING)).join('\n');
  return { script, folder: '.', variables, isConditional: false };
}
