import { readFile } from 'node:fs/promises';
import { groupBy } from '../../base/collections.js';
import { packagePath } from '../../base/locations.js';
import { readConfig } from '../../batch/config.js';
import type { RepositoryRequest } from '../../execution/options.js';
import { analyse } from '../../pipeline/analyse/analyse.js';
import { traceTests } from '../../pipeline/analyse/trace-tests.js';
import { chooseFileSubjects, type FileSubjects } from '../../pipeline/graph/file-subjects.js';
import { withProject } from '../../test/support/prepared-project.js';
import { type Row, table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';

interface Verdict {
  set: string;
  labelled: boolean;
  chosen: boolean;
}

function choose(request: RepositoryRequest, { signal }: Bench): Promise<FileSubjects> {
  return withProject(request, { signal }, async (project, source, run) => {
    const traced = await traceTests(run, project, source);
    const { graph, notes } = await analyse(run, { project, source, model: undefined }, traced);
    return chooseFileSubjects(graph, notes.checkedBy);
  });
}

function row(set: string, verdicts: readonly Verdict[]): Row {
  const count = (holds: (verdict: Verdict) => boolean): number => verdicts.filter(holds).length;
  const right = count(({ labelled, chosen }) => labelled && chosen);
  const share = (of: number): string => `${((100 * right) / of).toFixed(1)}% (${right}/${of})`;
  return [
    set,
    verdicts.length,
    share(count(({ chosen }) => chosen)),
    share(count(({ labelled }) => labelled)),
  ];
}

/** The model-free choice of what a test file is about, against labels for the configured repositories. */
export async function subjects(bench: Bench): Promise<Findings> {
  const text = await readFile(packagePath('bench', 'labels', 'subjects.tsv'), 'utf8');
  const labels = groupBy(
    text
      .trim()
      .split('\n')
      .map((line) => line.split('\t')),
    ([, repo]) => `https://github.com/${repo}`,
  );
  const verdicts: Verdict[] = [];
  for (const request of (await readConfig(bench.config)).filter(({ repo }) => labels.has(repo))) {
    const choices = await choose(request, bench);
    for (const [set = '', , file = '', name, label] of labels.get(request.repo) ?? []) {
      const chosen = [...(choices.get(file) ?? [])].some(([node, isAbout]) => isAbout && node.name === name);
      verdicts.push({ set, chosen, labelled: label === 'yes' });
    }
  }
  const rows = [...groupBy(verdicts, ({ set }) => set)].map(([set, ofSet]) => row(set, ofSet));
  return { sound: true, markdown: [table(['Labels', 'Names', 'Precision', 'Recall'], rows)] };
}
