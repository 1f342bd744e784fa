import type { Tree } from '../../tree/tree.js';
import type { Model } from '../model/model.js';
import type { FileSubjects } from './file-subjects.js';
import type { Node } from './graph.js';

/** Lets a model say what each test file is about. Where it has no answer, our own choice stays. */
export async function consultOnSubjects(
  model: Model,
  source: Tree,
  choices: FileSubjects,
): Promise<FileSubjects> {
  const revised = new Map(choices);
  for (const [file, verdicts] of choices) {
    const used = [...verdicts.keys()];
    const names = [...new Set(used.map(({ name }) => name))].sort();
    const text = source.get(file)?.bytes.toString() ?? '';
    const chosen = await model.chooseSubjects({ file, names, text });
    if (chosen)
      revised.set(file, new Map(used.map((node): [Node, boolean] => [node, chosen.includes(node.name)])));
  }
  return revised;
}
