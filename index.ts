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
export { evaluate } from './evaluation/evaluate.js';
export type { EvaluateOptions } from './evaluation/plan/options.js';
export { type Report, reportSchema } from './evaluation/run/report.js';
export { type Prediction, predictionSchema } from './evaluation/run/settings.js';
export type { ExtractResult, Progress, RepositoryRequest, RepositoryResult } from './execution/options.js';
export {
  type EnvironmentSettings,
  environmentSchema,
  type TypeScriptSettings,
} from './extractors/registry.js';
export { type LibraryDataset as Dataset, openDataset } from './library.js';
export type { ExtractOptions } from './pipeline/job/settings.js';
