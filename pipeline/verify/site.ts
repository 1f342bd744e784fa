import type { Project } from '../../extractors/extractor.js';
import type { TimeLimits } from '../../extractors/test-run.js';
import type { Tree } from '../../tree/tree.js';
import type { Baseline } from '../baseline/baseline.js';
import type { Graph } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import type { Settings } from '../settings.js';

/** A repository that is traced and parsed, ready to be carved. */
export interface Site {
  source: Tree;
  project: Project;
  baseline: Baseline;
  limits: TimeLimits;
  graph: Graph;
  subjects: Subjects;
  settings: Settings;
}
