import { Command } from 'commander';
import type { RuntimeOptions } from '../../runtime/runtime.js';
import { type JsonFlag, runtimeOption } from '../arguments/flags.js';
import { count } from '../terminal/layout.js';
import { print } from '../terminal/print.js';

export function cleanCommand(signal: AbortSignal): Command {
  return new Command('clean')
    .description("remove featcarve's caches, containers and images; datasets stay")
    .addOption(runtimeOption())
    .action(async ({ json, runtime }: JsonFlag & RuntimeOptions) => {
      const { clean } = await import('../machine/clean.js');
      print({ json }, await clean({ runtime, signal }), ({ cache, entries, containers, images }) => [
        `Removed ${count(containers, 'container')}, ${count(images, 'image')} and ${count(entries, 'cached item')} of ${cache}.`,
      ]);
    });
}
