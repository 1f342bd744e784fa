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
export { extract } from './pipeline/extract.js';
export type {
  ExtractOptions,
  ExtractResult,
  Progress,
  RepositoryRequest,
  RepositoryResult,
} from './pipeline/options.js';
