import { oncePer } from '../../base/once-per.js';
import type { Written } from '../../dataset/schema/task.js';
import type { Graph, Node } from '../graph/graph.js';
import type { History } from '../history/history.js';
import type { Anchor } from './anchors.js';
import type { Candidate } from './candidate.js';
import { recentAnchors } from './history-anchors.js';
import { type Refusal, refuse } from './refusal.js';

/** What `--since` does to selection. A definition is recent if most of its lines are. */
export interface Age {
  anchors: Anchor[];
  /** The same feature less its old definitions, if anything is left of it. */
  narrow(anchor: Anchor): Anchor | undefined;
  takesOldCode(candidate: Candidate): boolean;
  check(candidate: Candidate): Refusal | undefined;
}

export function ageOf(graph: Graph, history: History, since: string): Age {
  const isRecent = oncePer((node: Node) => (history.written([node])?.median ?? '') >= since);
  const spared = new Set(
    [...graph.nodes.values()].filter((node) => node.role === 'source' && !isRecent(node)),
  );
  return {
    anchors: recentAnchors(graph, isRecent, since),
    narrow(anchor) {
      const seeds = anchor.seeds.filter(isRecent);
      const topic = anchor.topic && {
        ...anchor.topic,
        isPartial: anchor.topic.isPartial || seeds.length < anchor.seeds.length,
      };
      const dependants = anchor.dependants?.filter(isRecent);
      return seeds.length > 0 ? { ...anchor, seeds, dependants, topic, spared } : undefined;
    },
    takesOldCode: ({ outermost }) => !outermost.every(isRecent),
    check: (candidate) => checkAge(history.written(candidate.outermost), since),
  };
}

export function checkAge(written: Written | null, since: string | undefined): Refusal | undefined {
  const median = written?.median;
  if (since === undefined || (median !== undefined && median >= since)) return undefined;
  const age = median ? `half of its lines were written by ${median}` : 'its lines have no dates';
  return refuse('too-old', `${age}, and --since is ${since}`);
}
