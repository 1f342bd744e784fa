import { Command, Option } from 'commander';
import { FORMAT_NAMES, PLATFORMS, VERIFIER_MODES } from '../../export/formats/names.js';
import type { ExportOptions } from '../../export/options.js';
import { specOption, type TaskFlags, taskFilter, withTaskFlags } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { print } from '../terminal/print.js';
import { describeExport } from '../views/export.js';

type Flags = TaskFlags & Omit<ExportOptions, 'signal'>;

export function exportCommand(signal: AbortSignal): Command {
  const command = new Command('export')
    .description("write tasks in another tool's format, with their Dockerfiles")
    .addOption(
      new Option('--format <name>', 'the format to write').choices(FORMAT_NAMES).makeOptionMandatory(),
    )
    .requiredOption('--out <dir>', 'a new or empty folder', text)
    .addOption(specOption('how much the statements say').default('full'))
    .option(
      '--base-image <name>',
      'the image that the Dockerfiles build on (env: FEATCARVE_BASE_IMAGE)',
      text,
    )
    .option('--registry <prefix>', 'name the images for a registry, such as ghcr.io/acme', text)
    .addOption(
      new Option(
        '--platform <name>',
        "the images' platform; if not given, that of the engine that builds",
      ).choices(PLATFORMS),
    )
    .addOption(
      new Option(
        '--verifier <mode>',
        'where Harbor runs the tests; if not given, compose: in a container of their own, with no network',
      ).choices(VERIFIER_MODES),
    );

  return withTaskFlags(command).action(async (flags: Flags) => {
    const { exportTasks } = await import('../../export/export.js');
    print(flags, await exportTasks({ ...flags, ...taskFilter(flags), signal }), describeExport);
  });
}
