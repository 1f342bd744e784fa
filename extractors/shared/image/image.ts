import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { packagePath } from '../../../base/locations.js';
import { packTree } from '../../../tree/archive.js';
import { type TreeFile, textFile } from '../../../tree/tree.js';
import type { ImageRequest, TaskImage } from '../../seam/exporter.js';
import { debianPackages } from '../services/platform.js';
import { describeGrading } from './grading-spec.js';
import { type DockerfileSlots, type ImageParts, TESTBED } from './parts.js';
import { servicesCommand } from './services.js';

/** `graderFields` are those of the grading spec that only this language's grader reads. */
export async function assembleImage(
  request: ImageRequest,
  parts: ImageParts,
  graderFields: object,
): Promise<TaskImage> {
  const { settings, plan, packages, gradeCommand } = parts;
  const { files, instructions, note } = servicesCommand(parts);
  const servers = Object.values(debianPackages(plan.services)).flat();
  const list = (names: string[]): TreeFile => textFile(names.map((name) => `${name}\n`).join(''));
  return {
    context: new Map([
      ['Dockerfile', textFile(await dockerfile(parts, instructions + request.extension))],
      ['packages.txt', list([...(settings.overrides.apt ?? []), ...servers, ...packages.kept])],
      ['tools.txt', list(packages.tools)],
      ['workspace.tar.gz', { bytes: gzipSync(await packTree(request.testbed), { level: 1 }), mode: 'file' }],
      ...parts.files,
      ...files,
    ]),
    gradingSpec: { ...describeGrading(request, parts), ...graderFields },
    gradeCommand,
    setupSeconds: Math.ceil(plan.setup.length * plan.command_seconds),
    note,
  };
}

async function dockerfile({ slots, variables }: ImageParts, ending: string): Promise<string> {
  const template = await readFile(packagePath('docker', 'task.Dockerfile'), 'utf8');
  const filled = template.replace(/\{\{(\w+)\}\}/g, (_, name: keyof DockerfileSlots) => slots[name]);
  // For the agent's own runs. A Dockerfile cannot hold every name and value, but the grading spec does.
  const assignments = Object.entries(variables(TESTBED))
    .filter(([name, value]) => /^\w+$/.test(name) && !/[\r\n]/.test(value))
    .map(([name, value]) => `${name}="${value.replace(/["$\\]/g, '\\$&')}"`);
  return `${filled}${ending}\nENV ${assignments.join(' ')}\n`;
}
