import { Command } from 'commander';
import type { LanguageName } from '../../dataset/schema/language-name.js';
import type { TraceResult } from '../../execution/options.js';
import { type JsonFlag, languageOption, type RunFlags, withRunFlags } from '../arguments/flags.js';
import { text } from '../arguments/values.js';
import { count, duration, section } from '../terminal/layout.js';
import { type Paragraph, print } from '../terminal/print.js';
import { withProgress } from '../terminal/progress.js';

type Flags = RunFlags & JsonFlag & { repo: string; ref?: string; language?: LanguageName };

function describe({ tests, seconds }: TraceResult): Paragraph[] {
  const traces = Object.entries(tests).map(([id, { outcome, functions, incomplete }]) =>
    section(
      `${id}  ${outcome}${incomplete ? ', but not every call could be followed' : ''}`,
      functions.join('\n') || '(no function of the project)',
    ),
  );
  return [traces.join('\n'), `Traced ${count(traces.length, 'test')} in ${duration(seconds)}.`];
}

export function traceCommand(signal: AbortSignal): Command {
  const command = new Command('trace')
    .description('show which functions each test ran')
    .requiredOption('--repo <source>', 'a git URL, owner/name or a local folder', text)
    .option('--ref <ref>', 'a branch, tag or commit (default: the default branch)', text)
    .addOption(languageOption('this language, and not the one with most test files'));

  return withRunFlags(command).action(async ({ json, ...options }: Flags) => {
    const { trace } = await import('../../pipeline/trace.js');
    const result = await withProgress(({ report }) => trace({ ...options, signal, onProgress: report }));
    print({ json }, result, describe);
  });
}
