export { type Dataset, openDataset, type StoredCandidate, type TaskFilter } from './dataset/dataset.js';
export { type Fact, factSchema, type SpecLevel } from './dataset/fact.js';
export type { StoredRepository } from './dataset/layout.js';
export {
  baselineSchema,
  type CandidateRecord,
  candidateSchema,
  type EnvironmentSettings,
  environmentSchema,
} from './dataset/repository.js';
export { type Task, type TaskFiles, taskSchema } from './dataset/task.js';
export { FeatcarveError, UsageError } from './errors.js';
export { evaluate } from './evaluation/evaluate.js';
export type { EvaluateOptions } from './evaluation/options.js';
export { type Report, reportSchema } from './evaluation/run/report.js';
export { type Prediction, predictionSchema } from './evaluation/run/settings.js';
export { extract } from './pipeline/extract.js';
export type {
  ExtractOptions,
  ExtractResult,
  Progress,
  RepositoryRequest,
  RepositoryResult,
} from './pipeline/options.js';
