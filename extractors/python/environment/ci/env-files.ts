import { parse } from 'dotenv';
import { unique } from '../../../../base/collections.js';
import type { Tree } from '../../../../tree/tree.js';
import { joinPath, type PythonProject, readText } from '../project/project.js';
import type { Variables } from './job.js';
import { interpolate } from './shell.js';

const FOR_TESTS = /^(\.?env[._-](test|testing|ci)|\.?(test|testing|ci)\.env)$/;
const EXAMPLE =
  /^(\.?env([._-]\w+)?[._-](example|sample|template|dist|defaults?)|\.?(example|sample|template)\.env|\.env)$/i;

export function readEnvFile(tree: Tree, path: string): Variables {
  const variables = parse(readText(tree, path) ?? '');
  for (const [name, text] of Object.entries(variables))
    if (text.includes('${')) variables[name] = interpolate(text, variables);
  return variables;
}

/** All that the project's env files set. Those that are meant for tests win. */
export function exampleVariables(project: PythonProject): Variables {
  return { ...readMatching(project, EXAMPLE), ...readMatching(project, FOR_TESTS) };
}

/**
 * An example also shows what production would set, which must not reach the tests. So only a variable that
 * the code reads with no default is taken.
 */
export function requiredVariables(project: PythonProject): Variables {
  const examples = Object.entries(exampleVariables(project));
  if (examples.length === 0) return {};
  const code = project.files
    .flatMap((path) => (path.endsWith('.py') ? (readText(project.tree, path) ?? []) : []))
    .join('\n');
  const namesIn = (pattern: RegExp): Set<string> =>
    new Set([...code.matchAll(pattern)].map(([, name = '']) => name.toUpperCase()));
  const indexed = namesIn(/\benviron\[\s*["'](\w+)["']\s*\](?!\s*=[^=])/g);
  const asked = namesIn(
    /\b(?:env(?:\.\w+)?|config|getenv|environ\.get)\(\s*["'](\w+)["']\s*(?:,\s*cast=[\w.()]+\s*)?\)(?!\s*or\b)/g,
  );
  const fields = /\bBaseSettings\b/.test(code) ? settingsFields(code) : [];
  const isField = (name: string): boolean => fields.some((field) => `_${name}`.endsWith(`_${field}`));
  const isRequired = (name: string, value: string): boolean =>
    indexed.has(name) || isField(name) || (value !== '' && asked.has(name));
  return Object.fromEntries(examples.filter(([name, value]) => isRequired(name.toUpperCase(), value)));
}

/** The fields of pydantic's settings classes that have no default. */
function settingsFields(code: string): string[] {
  return [...code.matchAll(/^class \w+\([^)]*(?:Settings|Config)\w*\):\n((?:[ \t].*\n|\n)*)/gm)]
    .flatMap(([, body = '']) => [...body.matchAll(/^ {4}(\w+): [^=\n]+(?:= Field\(\s*\.\.\..*)?$/gm)])
    .map(([, name = '']) => name.toUpperCase());
}

function readMatching({ tree, folder }: PythonProject, pattern: RegExp): Variables {
  const paths = unique(['.', folder]).flatMap((parent) =>
    [...tree.keys()].filter((path) => {
      const name = path.slice(path.lastIndexOf('/') + 1);
      return pattern.test(name) && path === joinPath(parent, name);
    }),
  );
  return Object.assign({}, ...paths.map((path) => readEnvFile(tree, path)));
}
