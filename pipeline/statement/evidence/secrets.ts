import { oncePer } from '../../../base/once-per.js';
import { findSecrets, type Secrets } from '../../gates/secrets.js';
import type { FeatureEvidence } from './evidence.js';
import { privateNames } from './private-names.js';

/** What the gate `black_box` keeps out of a feature's statement. */
export const secretsOf = oncePer((evidence: FeatureEvidence): Secrets => {
  const { graph, candidate, required, workspace } = evidence;
  return findSecrets({
    codebase: graph.codebase,
    removed: [...candidate.removed].map((node) => ({
      file: node.file,
      name: node.name,
      interface: required.has(node),
    })),
    workspace,
    privateNames: privateNames(evidence),
  });
});
