import type { Tree } from '../../../tree/tree.js';
import { joinPath } from '../config/files.js';
import { entriesAt, listAt, stringAt, stringsAt, valueAt } from '../config/values.js';
import {
  CHECKOUT,
  type CiContainer,
  type CiJob,
  type CiStep,
  container,
  mapVariables,
  UNKNOWN,
  type Variables,
  type VersionKeys,
} from './job.js';
import { readYaml, variablesAt, WORKFLOW } from './yaml.js';

const MAX_NESTING = 3;

/** What `${{ … }}` can name. */
interface Scope {
  matrix: unknown;
  inputs: Variables;
  env: Variables;
}

export function githubJobs(tree: Tree, keys: VersionKeys): CiJob[] {
  const files = [...tree.keys()].filter((path) => WORKFLOW.test(path)).sort();
  return files.flatMap((file) => {
    const workflow = readYaml(tree, file);
    return entriesAt(workflow, 'jobs')
      .filter(([, job]) => !/^(windows|macos)/i.test(stringAt(job, 'runs-on') ?? ''))
      .map(([name, job]) => ({ file, name, ...readJob(tree, workflow, job, keys) }));
  });
}

function readJob(
  tree: Tree,
  workflow: unknown,
  job: unknown,
  keys: VersionKeys,
): Omit<CiJob, 'file' | 'name'> {
  const matrix = valueAt(job, 'strategy', 'matrix');
  const inputs = defaultsOf(valueAt(workflow, 'on', 'workflow_call'));
  const outer = { matrix: firstCombination(matrix), inputs, env: {} };
  const scope = [workflow, valueAt(job, 'container'), job].reduce(withEnv, outer);
  const folder = [job, workflow].flatMap((part) =>
    stringsAt(part, 'defaults', 'run', 'working-directory'),
  )[0];
  const steps = flatSteps(tree, listAt(job, 'steps'), scope, MAX_NESTING);

  const versions = [matrix, ...listAt(matrix, 'include')]
    .flatMap((values) => entriesAt(values))
    .flatMap(([key, values]) => (keys.matrixKey.test(key) ? stringsAt(values) : []));
  const chosen = steps.flatMap(([step, own]) =>
    stringsAt(step, 'with', `${keys.name}-version`).map((text) => evaluate(text, own)),
  );
  return {
    steps: steps.flatMap(([step, own]) => scriptOf(step, own, folder)),
    containers: [
      ...entriesAt(job, 'services').map(([host, service]) =>
        container(evaluate(stringAt(service, 'image') ?? '', scope), {
          host,
          variables: evaluatedAt(service, 'env', scope),
          ports: stringsAt(service, 'ports').map((port) => evaluate(port, scope)),
        }),
      ),
      ...steps.flatMap(([step, own]) => serverOfAction(step, own)),
    ],
    versions: [...versions, ...chosen],
  };
}

/** Replaces each use of one of the repository's own actions with that action's steps. */
function flatSteps(tree: Tree, steps: unknown[], outer: Scope, depth: number): [unknown, Scope][] {
  return steps.flatMap((step): [unknown, Scope][] => {
    const scope = withEnv(outer, step);
    const uses = stringAt(step, 'uses') ?? '';
    if (!uses.startsWith('./') || depth === 0) return [[step, scope]];
    const action = ['yml', 'yaml']
      .map((end) => readYaml(tree, joinPath(uses, `action.${end}`)))
      .find(Boolean);
    const inputs = { ...defaultsOf(action), ...evaluatedAt(step, 'with', scope) };
    return flatSteps(tree, listAt(action, 'runs', 'steps'), { ...scope, inputs }, depth - 1);
  });
}

function scriptOf(step: unknown, scope: Scope, defaultFolder = '.'): CiStep[] {
  const script = stringAt(step, 'run');
  if (script === undefined || /^(pwsh|powershell|cmd|python)/.test(stringAt(step, 'shell') ?? '')) return [];
  const folder = evaluate(stringAt(step, 'working-directory') ?? defaultFolder, scope).replace(CHECKOUT, '.');
  const isConditional = !/^$|cache-hit/.test(stringAt(step, 'if') ?? '');
  return [{ script: evaluate(script, scope), folder: joinPath(folder), variables: scope.env, isConditional }];
}

/** Actions that start a server name their inputs much alike: `username`, `postgresql user`, `redis-port`. */
function serverOfAction(step: unknown, scope: Scope): CiContainer[] {
  const [image] = /postgres|redis|valkey/.exec(stringAt(step, 'uses') ?? '') ?? [];
  if (!image) return [];
  const inputs = Object.entries(evaluatedAt(step, 'with', scope));
  const input = (key: RegExp): string => inputs.find(([name]) => key.test(name))?.[1] ?? '';
  const variables = {
    POSTGRES_USER: input(/user(name)?$/),
    POSTGRES_DB: input(/(db|database)$/),
    REDIS_PASSWORD: input(/password$/),
  };
  return [container(image, { variables, ports: [`${input(/port$/)}:`] })];
}

function firstCombination(matrix: unknown): unknown {
  const firsts = entriesAt(matrix).map(([key, values]) => [key, listAt(values)[0]]);
  return Object.fromEntries([...entriesAt(listAt(matrix, 'include')[0]), ...firsts]);
}

function defaultsOf(callee: unknown): Variables {
  return Object.fromEntries(
    entriesAt(callee, 'inputs').map(([name, input]) => [name, stringAt(input, 'default') ?? UNKNOWN]),
  );
}

function withEnv(scope: Scope, part: unknown): Scope {
  return { ...scope, env: { ...scope.env, ...evaluatedAt(part, 'env', scope) } };
}

function evaluatedAt(part: unknown, key: string, scope: Scope): Variables {
  return mapVariables(variablesAt(part, key), (text) => evaluate(text, scope));
}

/** Fills in `${{ … }}`. It supports only names, quoted text and `||`, which covers nearly all values. */
function evaluate(text: string, scope: Scope): string {
  const known = { ...scope, github: { workspace: CHECKOUT }, runner: { temp: '/tmp' } };
  const operand = (term: string): string | undefined =>
    /^'([^']*)'$/.exec(term)?.[1] ??
    /^job\.services\.[\w-]+\.ports\['?(\d+)'?\]$/.exec(term)?.[1] ??
    stringAt(known, ...term.split('.'));
  return text.replace(/\$\{\{(.*?)\}\}/gs, (_, expression: string) => {
    const terms = expression.includes('&&') ? [] : expression.split('||');
    return terms.map((term) => operand(term.trim())).find((value) => value !== undefined) ?? UNKNOWN;
  });
}
