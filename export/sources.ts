import { inWords } from '../base/markdown.js';
import type { RepositoryFiles } from '../dataset/schema/repository.js';
import type { Task } from '../dataset/schema/task.js';
import { languageOf } from '../extractors/registry.js';
import { licenseFiles } from './task/licenses.js';

/** How ELF and Mach-O files begin. */
const MACHINE_CODE = /^(7f454c46|cffaedfe)/;

/** A repository that an export draws on. */
export interface ExportedSource {
  name: string;
  commit: string;
  license: string | null;
  /** Its licence files, from the export's folder. */
  license_files: string[];
  tasks: number;
}

export function licenseFolder({ dir }: Task['repo']): string {
  return `licenses/${dir}`;
}

export function describeSource(repo: Task['repo'], files: RepositoryFiles, tasks: number): ExportedSource {
  const paths = [...licenseFiles(files).keys()].map((path) => `${licenseFolder(repo)}/${path}`);
  return { name: repo.name, commit: repo.commit, license: repo.license, license_files: paths, tasks };
}

/** What holds for this repository's tasks in every format. */
export async function sourceCaveats(
  { name, license }: Task['repo'],
  { environment }: RepositoryFiles,
  tasks: readonly Task[],
): Promise<string[]> {
  const exporter = await languageOf(environment).loadExporter();
  const copied = tasks.filter(
    ({ flags }) => flags.includes('env-copy') || flags.includes('near-copy'),
  ).length;
  const { pass_env = [] } = environment.settings.overrides;
  return [
    license === null && `No licence was recognised in ${name}. Check that you may pass its code on.`,
    copied > 0 &&
      `In ${copied} of the tasks of ${name}, flagged env-copy or near-copy, the image holds code much like the solution.`,
    pass_env.length > 0 &&
      `${name} needs ${inWords(pass_env)}, whose values are not exported. Set them in the container; the build gets none.`,
    exporter.installNeedsSource(environment) &&
      `The install of ${name} runs its commands on each task's files, which lack the feature. So its images share less, and a command that needs the feature fails.`,
    [...environment.generated.values()].some(({ bytes }) => MACHINE_CODE.test(bytes.toString('hex', 0, 4))) &&
      `${name} has files that were compiled at extraction. They work only in an image for that system and processor.`,
  ].filter((caveat) => caveat !== false);
}
