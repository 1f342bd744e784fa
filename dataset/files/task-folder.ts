import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Tree, type TreeFile, textFile } from '../../tree/tree.js';
import { freshInputsSchema } from '../schema/fresh-inputs.js';
import { TASK_FILES as FILES, VARIANT_FILES } from '../schema/layout.js';
import {
  generatedSchema,
  type Task,
  type TaskFiles,
  taskSchema,
  type VariantFiles,
  variantProjectSchema,
} from '../schema/task.js';
import { factsFile, readFacts } from './facts-file.js';
import { damaged, jsonFile, listFolder, readBytes, readJson, readText } from './stored-file.js';

const SPEC_SUFFIX = '.md';

/** What `tasks/<id>/` holds. */
export function taskFolder(files: TaskFiles): Tree {
  return new Map<string, TreeFile>([
    [FILES.record, jsonFile(taskSchema, files.task)],
    [FILES.goldPatch, { bytes: files.goldPatch, mode: 'file' }],
    [FILES.testsPatch, { bytes: files.testsPatch, mode: 'file' }],
    [FILES.samplePatch, { bytes: files.samplePatch, mode: 'file' }],
    [FILES.facts, factsFile(files.facts, files.task)],
    ...(files.freshInputs
      ? [[FILES.freshInputs, jsonFile(freshInputsSchema, files.freshInputs)] as const]
      : []),
    ...(files.generated ? [[FILES.generated, jsonFile(generatedSchema, files.generated)] as const] : []),
    ...(files.variant ? variantFiles(files.variant) : []),
    ...textFiles(FILES.specs, files.specs, SPEC_SUFFIX),
    ...textFiles(FILES.logs, files.logs, ''),
  ]);
}

export async function readTask(folder: string): Promise<Task> {
  const path = join(folder, FILES.record);
  const task = await readJson(path, taskSchema);
  if (task.id !== basename(folder)) throw damaged(path, `its id ${task.id} is not its folder's name`);
  return task;
}

export async function readTaskFiles(folder: string, task: Task): Promise<TaskFiles> {
  const [generated, fresh] = [join(folder, FILES.generated), join(folder, FILES.freshInputs)];
  return {
    task,
    goldPatch: await readBytes(join(folder, FILES.goldPatch)),
    testsPatch: await readBytes(join(folder, FILES.testsPatch)),
    samplePatch: await readBytes(join(folder, FILES.samplePatch)),
    facts: await readFacts(join(folder, FILES.facts), task),
    specs: await readTexts(join(folder, FILES.specs), SPEC_SUFFIX),
    logs: await readTexts(join(folder, FILES.logs), ''),
    ...(existsSync(fresh) && { freshInputs: await readJson(fresh, freshInputsSchema) }),
    ...(existsSync(generated) && { generated: await readJson(generated, generatedSchema) }),
    ...(task.variant && { variant: await readVariant(folder) }),
  };
}

function variantFiles(variant: VariantFiles): [string, TreeFile][] {
  return [
    [VARIANT_FILES.project, jsonFile(variantProjectSchema, variant.project)],
    [VARIANT_FILES.archive, { bytes: variant.archive, mode: 'file' }],
    [VARIANT_FILES.recallPatch, { bytes: variant.recallPatch, mode: 'file' }],
    [VARIANT_FILES.controlPatch, { bytes: variant.controlPatch, mode: 'file' }],
  ];
}

async function readVariant(folder: string): Promise<VariantFiles> {
  return {
    project: await readJson(join(folder, VARIANT_FILES.project), variantProjectSchema),
    archive: await readBytes(join(folder, VARIANT_FILES.archive)),
    recallPatch: await readBytes(join(folder, VARIANT_FILES.recallPatch)),
    controlPatch: await readBytes(join(folder, VARIANT_FILES.controlPatch)),
  };
}

function textFiles(
  folder: string,
  texts: Readonly<Record<string, string>>,
  suffix: string,
): [string, TreeFile][] {
  return Object.entries(texts).map(([name, text]) => [`${folder}/${name}${suffix}`, textFile(text)]);
}

async function readTexts(folder: string, suffix: string): Promise<Record<string, string>> {
  const texts: Record<string, string> = {};
  for (const name of await listFolder(folder, 'files')) {
    if (name.endsWith(suffix)) texts[basename(name, suffix)] = await readText(join(folder, name));
  }
  return texts;
}
