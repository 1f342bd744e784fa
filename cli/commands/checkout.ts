import { join } from 'node:path';
import { Command } from 'commander';
import type { CheckoutOptions } from '../../dataset/checkout.js';
import { type DatasetFlags, datasetOf, datasetOption, withCheckoutFlags } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { shortPath } from '../terminal/invocation.js';
import { section } from '../terminal/layout.js';
import { print, tell } from '../terminal/print.js';

export function checkoutCommand(): Command {
  const command = new Command('checkout')
    .description('write the workspace that an agent gets')
    .argument('<id>', "the task's id, or a unique prefix")
    .argument('<dir>', 'a new or empty folder', text)
    .addOption(datasetOption());
  return withCheckoutFlags(command).action(
    async (id: string, path: string, flags: DatasetFlags & CheckoutOptions) => {
      const { checkout } = await import('../../dataset/checkout.js');
      const { runTestsCommand } = await import('../views/next-steps.js');
      const dataset = await datasetOf(flags);
      const { task, dir, statement, warnings } = await checkout(dataset, id, path, flags);
      for (const warning of warnings) tell(`warning: ${warning}`);
      print(flags, { id: task.id, dir, statement }, () => [
        `Wrote the workspace of ${task.id}.\nThe statement is ${shortPath(join(dir, statement))}`,
        section('Run its visible tests:', runTestsCommand(dataset.dir, task, dir)),
      ]);
    },
  );
}
