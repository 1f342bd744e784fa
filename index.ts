export { FeatcarveError, UsageError } from './base/errors.js';
export { extract } from './batch/extract.js';
export type { StoredCandidate, TaskFilter } from './dataset/read/dataset.js';
export { type Fact, factSchema, type SpecLevel } from './dataset/schema/fact.js';
export type { StoredRepository } from './dataset/schema/layout.js';
export {
  baselineSchema,
  type CandidateRecord,
  candidateSchema,
} from './dataset/schema/repository.js';
export { type Task, type TaskFiles, taskSchema } from './dataset/schema/task.js';
export { drawSplits, type SplitsOptions } from './dataset/splits/draw.js';
export type { SplitsResult } from './dataset/splits/splits.js';
export { type MergeOptions, type MergeResult, mergeDatasets } from './dataset/write/merge.js';
export { evaluate } from './evaluation/evaluate.js';
export { type Inference, infer } from './evaluation/infer/infer.js';
export type { InferOptions } from './evaluation/infer/options.js';
export type { EvaluateOptions } from './evaluation/plan/options.js';
export { type Report, reportSchema } from './evaluation/run/report.js';
export { type Prediction, predictionSchema } from './evaluation/run/settings.js';
export type { ExtractResult, Progress, RepositoryRequest, RepositoryResult } from './execution/options.js';
export { type ExportResult, exportTasks } from './export/export.js';
export type { ExportOptions } from './export/options.js';
export {
  type EnvironmentSettings,
  environmentSchema,
  type TypeScriptSettings,
} from './extractors/registry.js';
export { type LibraryDataset as Dataset, openDataset } from './library.js';
export type { ExtractOptions } from './pipeline/job/settings.js';
