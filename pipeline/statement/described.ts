import type { Tree } from '../../tree/tree.js';
import { isCallable, type Node } from '../graph/graph.js';
import type { Model } from '../model/model.js';
import type { FeatureEvidence } from './evidence/evidence.js';

import { namedHelpers } from './evidence/helper-names.js';

/** A model's words on the required code that has no documentation. Those that name a helper are dropped. */
export async function describeUndocumented(
  model: Model,
  source: Tree,
  evidence: FeatureEvidence,
): Promise<Map<Node, string>> {
  const described = new Map<Node, string>();
  for (const node of evidence.named) {
    const isCode = (isCallable(node) && !node.constructs) || node.kind === 'class';
    if (
      !isCode ||
      evidence.graph.codebase.outline(node.id).documentation.length > 0 ||
      evidence.testsOf(node).length === 0
    )
      continue;
    const lines = source.get(node.file)?.bytes.toString().split('\n') ?? [];
    const code = node.lines.flatMap(([first, last]) => lines.slice(first - 1, last)).join('\n');
    const description = await model.describe({ name: node.name, code });
    if (description && namedHelpers(evidence, description).length === 0) described.set(node, description);
  }
  return described;
}
