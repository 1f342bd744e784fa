import { openStoredDataset } from '../../dataset/read/dataset.js';
import { addTokens, describeTokens } from '../../execution/model/tokens.js';
import { reopen } from '../../execution/reopen.js';
import type { Analysis } from '../analyse/analysis.js';
import type { Done } from '../job/outcome.js';
import type { RepositoryRun } from '../job/run.js';
import { modelWriter } from './model-writer.js';
import { AT_ONCE, type Rewriting, rewriteAll } from './rewrite.js';

/** Has the extraction's model write the statements. The tasks are stored already, so a stop loses none. */
export async function writeStatements(
  { context, settings, report }: RepositoryRun,
  { project, model }: Analysis,
  done: Done,
): Promise<Done> {
  if (!model) return done;
  const dataset = await openStoredDataset(settings.out);
  const tasks = done.tasks.length > 0 ? await dataset.tasks({ ids: done.tasks }) : [];
  const writer = modelWriter(model.server);
  const open: Rewriting['open'] = async (task) => ({
    writer,
    project: task.variant
      ? (await reopen(context, dataset, task)).project
      : (task.level === 2 && project.standalone?.()) || project,
  });
  report.stage('write');
  const rewriting = { context, dataset, report, open, atOnce: AT_ONCE, force: false, replacesCurated: false };
  const outcomes = await rewriteAll(rewriting, tasks);

  const written = outcomes.filter(({ status }) => status === 'revised' || status === 'unchanged').length;
  const tokens = outcomes.map((outcome) => outcome.tokens).reduce(addTokens, model.tokens());
  report.note(
    `${model.server.model} wrote ${written} of ${tasks.length} statements, and used ${describeTokens(tokens)}`,
  );
  return { ...done, tokens };
}
