import { readFile } from 'node:fs/promises';
import { packagePath } from '../../../base/locations.js';
import { type TreeFile, textFile } from '../../../tree/tree.js';
import type { ImageRequest, TaskImage } from '../../seam/exporter.js';
import { debianPackages } from '../services/platform.js';
import { describeGrading } from './grading-spec.js';
import { GRADER_FOLDER, type ImageParts, TESTBED } from './parts.js';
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
      ['Dockerfile', textFile(await dockerfile(parts, request, instructions))],
      ['packages.txt', list([...(settings.overrides.apt ?? []), ...servers, ...packages.kept])],
      ['tools.txt', list(packages.tools)],
      ...request.archives,
      ...parts.files,
      ...files,
    ]),
    gradingSpec: { ...describeGrading(request, parts), ...graderFields },
    gradeCommand,
    setupSeconds: Math.ceil(plan.setup.length * plan.command_seconds),
    setupRecord: plan.setup.length > 0 ? `${GRADER_FOLDER}/state/out/written.json` : undefined,
    note,
  };
}

async function dockerfile(
  { slots, variables }: ImageParts,
  { platform, extension }: ImageRequest,
  services: string,
): Promise<string> {
  const template = await readFile(packagePath('docker', 'task.Dockerfile'), 'utf8');
  const texts = { ...slots, platform: platform ? `--platform=${platform} ` : '' };
  const filled = template.replace(/\{\{(\w+)\}\}/g, (_, name: keyof typeof texts) => texts[name]);
  // For the agent's own runs. A Dockerfile cannot hold every name and value, but the grading spec does.
  const assignments = Object.entries(variables(TESTBED))
    .filter(([name, value]) => /^\w+$/.test(name) && !/[\r\n]/.test(value))
    .map(([name, value]) => `${name}="${value.replace(/["$\\]/g, '\\$&')}"`);
  return filled + services + extension + (assignments.length > 0 ? `\nENV ${assignments.join(' ')}\n` : '');
}
