import type { TaskTrees } from '../../dataset/files/task-trees.js';
import type { TestId } from '../../dataset/schema/test-id.js';
import type { Project } from '../../extractors/seam/project.js';
import type { StatedTwist } from '../../extractors/seam/rewriter.js';
import type { TimeLimits } from '../../extractors/seam/test-run.js';
import type { Tree } from '../../tree/tree.js';
import type { Baseline } from '../baseline/baseline.js';
import type { Graph } from '../graph/graph.js';
import type { Subjects } from '../graph/subjects.js';
import type { History } from '../history/history.js';
import type { Settings } from '../job/settings.js';
import type { Model } from '../model/model.js';
import type { Candidate } from '../select/candidate.js';
import type { Hiding } from '../select/hide.js';
import type { SourceNotes } from '../statement/evidence/source-notes.js';

/** A repository that is traced and parsed, ready to be carved. */
export interface Analysis {
  /** At level 2, it is a small project that holds one feature. */
  level: 1 | 2;
  source: Tree;
  project: Project;
  baseline: Baseline;
  limits: TimeLimits;
  graph: Graph;
  subjects: Subjects;
  notes: SourceNotes;
  /** None outside git, or where the source was rewritten. */
  history?: History;
  /** Only in a variant. */
  twists?: readonly StatedTwist[];
  settings: Settings;
  model: Model | undefined;
}

export interface Cut {
  candidate: Candidate;
  hiding: Hiding;
  trees: TaskTrees;
  /** Tests that earlier attempts showed to be unfit for grading. */
  unfit: ReadonlySet<TestId>;
}
