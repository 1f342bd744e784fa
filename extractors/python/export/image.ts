import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { packagePath } from '../../../base/locations.js';
import { packTree } from '../../../tree/archive.js';
import { readTree } from '../../../tree/disk.js';
import { nestTree, type Tree, type TreeFile, textFile } from '../../../tree/tree.js';
import type { ImageRequest } from '../../seam/exporter.js';
import { imageFor } from '../environment/interpreter/choose.js';
import { scriptPath } from '../environment/interpreter/scripts.js';
import { preferenceOfLock } from '../environment/interpreter/versions.js';
import { probeFiles } from '../sandbox/probe.js';
import type { PythonSettings } from '../settings/schema.js';
import { settingsOf, storedVariables } from './grading-spec.js';
import { installFolder } from './install.js';
import { servicesFiles, servicesInstructions, servicesPackages } from './services.js';

const FOLDER = 'extractors/python/export';

/** The Dockerfile of a task's image, with all that it copies. */
export async function buildContext(request: ImageRequest<PythonSettings>): Promise<Tree> {
  const { environment, source } = request.repository;
  const settings = settingsOf(request.task, environment);
  const { kept, tools } = servicesPackages(settings, environment.lock);
  const list = (names: string[]): TreeFile => textFile(names.map((name) => `${name}\n`).join(''));
  return new Map([
    ['Dockerfile', textFile(await dockerfile(request))],
    ['packages.txt', list([...(settings.overrides.apt ?? []), ...kept])],
    ['tools.txt', list(tools)],
    ['workspace.tar.gz', { bytes: gzipSync(await packTree(request.testbed), { level: 1 }), mode: 'file' }],
    ['system/describe_interpreter.py', await shipped(scriptPath('describe_interpreter.py'))],
    ['system/empty_packages.py', await shipped(packagePath(FOLDER, 'empty_packages.py'))],
    ...nestTree('install', installFolder(environment, source)),
    ...nestTree('grader', await graderFiles()),
    ...nestTree('grader', await servicesFiles(settings)),
  ]);
}

async function dockerfile({
  task,
  repository,
  baseImage,
  extension,
}: ImageRequest<PythonSettings>): Promise<string> {
  const settings = settingsOf(task, repository.environment);
  const base = baseImage ?? imageFor(preferenceOfLock(settings.python, undefined));
  const template = await readFile(packagePath('docker', 'task.Dockerfile'), 'utf8');
  // For the agent's own runs. A Dockerfile cannot hold every name and value; the exam does.
  const variables = Object.entries(storedVariables(settings, '/testbed'))
    .filter(([name, value]) => /^\w+$/.test(name) && !/[\r\n]/.test(value))
    .map(([name, value]) => `${name}="${value.replace(/["$\\]/g, '\\$&')}"`);
  return `${template.replace('{{base image}}', () => base)}${servicesInstructions(settings)}${extension}\nENV ${variables.join(' ')}\n`;
}

async function graderFiles(): Promise<Tree> {
  const grader = await readTree(packagePath(FOLDER, 'grader'));
  // The probe's subpackages serve extraction alone.
  const probe = [...(await probeFiles())].filter(([path]) => path.split('/').length === 3);
  return new Map([...[...grader].filter(([path]) => path.endsWith('.py')), ...probe]);
}

async function shipped(path: string): Promise<TreeFile> {
  return { bytes: await readFile(path), mode: 'file' };
}
