import { type Context, type Reporter, reporterFor } from '../../execution/context.js';
import type { RepositoryRequest } from '../../execution/options.js';
import { RunMemory } from '../../execution/remembered.js';
import type { Settings } from './settings.js';
import { readTarget, type Target } from './target.js';

/** What every stage is given while it works on one repository. */
export interface RepositoryRun {
  context: Context;
  target: Target;
  settings: Settings;
  report: Reporter;
  memory: RunMemory;
}

/** Where an option and the repository's own entry both give `language`, `tests` or `timeout`, the option wins. */
export function startRun(context: Context, request: RepositoryRequest, given: Settings): RepositoryRun {
  const target = readTarget({ ...request, language: given.language ?? request.language });
  const { tests = request.tests, timeout = request.timeout } = given;
  const settings = { ...given, tests, timeout };
  const report = reporterFor(target.address.name, context.options);
  return { context, target, settings, report, memory: new RunMemory(settings) };
}
