import { Command, Option } from 'commander';
import type { ExportOptions } from '../../export/export.js';
import { FORMAT_NAMES } from '../../export/formats/names.js';
import {
  type DatasetFlags,
  datasetOption,
  type FilterFlags,
  specOption,
  taskFilter,
  withFilterFlags,
} from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { print } from '../terminal/print.js';
import { describeExport } from '../views/export.js';

type Flags = DatasetFlags & FilterFlags & Pick<ExportOptions, 'format' | 'out' | 'spec' | 'baseImage'>;

export function exportCommand(signal: AbortSignal): Command {
  const command = new Command('export')
    .description("write tasks in another tool's format, with their Dockerfiles")
    .addOption(
      new Option('--format <name>', 'the format to write').choices(FORMAT_NAMES).makeOptionMandatory(),
    )
    .requiredOption('--out <dir>', 'a new or empty folder', text)
    .addOption(datasetOption())
    .addOption(specOption('how much the statements say').default('full'))
    .option(
      '--base-image <name>',
      'the image that the Dockerfiles build on (env: FEATCARVE_BASE_IMAGE)',
      text,
    );

  return withFilterFlags(command).action(async (flags: Flags) => {
    const { openDataset } = await import('../../dataset/read/dataset.js');
    const { exportDataset } = await import('../../export/export.js');
    const dataset = await openDataset(flags.dataset);
    print(
      flags,
      await exportDataset(dataset, { ...flags, filter: taskFilter(flags), signal }),
      describeExport,
    );
  });
}
