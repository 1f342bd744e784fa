import { parse } from 'dotenv';
import { unique } from '../../../base/collections.js';
import type { Tree } from '../../../tree/tree.js';
import { filesIn, type ProjectFolder, readText } from '../config/files.js';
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
export function exampleVariables(project: ProjectFolder): Variables {
  return { ...readMatching(project, EXAMPLE), ...readMatching(project, FOR_TESTS) };
}

function readMatching({ tree, folder }: ProjectFolder, pattern: RegExp): Variables {
  const paths = unique(['.', folder]).flatMap((parent) => filesIn(tree, parent, pattern));
  return Object.assign({}, ...paths.map((path) => readEnvFile(tree, path)));
}
