import { Command, InvalidArgumentError } from 'commander';
import { DEFAULTS, TOKEN_VARIABLE } from '../../evaluation/serve/defaults.js';
import type { ServeOptions } from '../../evaluation/serve/options.js';
import type { Progress } from '../../execution/options.js';
import { specOption, type TaskFlags, taskFilter, withRunFlags, withTaskFlags } from '../arguments/flags.js';
import { seconds, text, texts, wholeNumber } from '../arguments/values.js';
import { print, tell } from '../terminal/print.js';

function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65535) return Number(value);
  throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for a free one.');
}

/** Plain lines: a server has no end that its progress could count towards. */
function log(progress: Progress): void {
  if (progress.type === 'stage') tell(`${progress.repo}: preparing the environment`);
  else if (progress.type === 'note') tell(`${progress.repo}: ${progress.message}`);
  else if (progress.type === 'warning') tell(`warning: ${progress.repo}: ${progress.message}`);
}

export function serveCommand(signal: AbortSignal): Command {
  const command = new Command('serve')
    .description('grade over HTTP, and host episodes for a trainer')
    .option('--port <n>', 'the port; 0 takes a free one', port, DEFAULTS.port)
    .option('--host <address>', `off loopback, ${TOKEN_VARIABLE} must be set`, text, DEFAULTS.host)
    .addOption(specOption('the statement that a request gets unless it names one').default('full'))
    .option('--scores-only', 'answer with the status and the reward, and no test id or message')
    .option('--max-queue <n>', 'requests that may wait for a job', wholeNumber(0), DEFAULTS.maxQueue)
    .option('--max-body-mb <n>', 'the size of a request', wholeNumber(1), DEFAULTS.maxBodyMb)
    .option('--max-warm <n>', 'repositories that are kept open', wholeNumber(1), DEFAULTS.maxWarm)
    .option('--max-episodes <n>', 'episodes that may be open', wholeNumber(0), DEFAULTS.maxEpisodes)
    .option('--episode-idle <seconds>', 'close an episode after this long', seconds, DEFAULTS.episodeIdle)
    .option('--command-timeout <seconds>', "limit for an episode's command", seconds, DEFAULTS.commandTimeout)
    .option('--apt <package>', "a Debian package for episodes' Docker images; may be repeated", texts);

  return withRunFlags(withTaskFlags(command)).action(async ({ json, ...flags }: TaskFlags & ServeOptions) => {
    const { serve } = await import('../../evaluation/serve/serve.js');
    await serve({
      ...flags,
      ...taskFilter(flags),
      // Not a flag, which other users could read in the list of processes.
      token: process.env[TOKEN_VARIABLE] || undefined,
      signal,
      onProgress: log,
      onListening: (url) => print({ json }, { url }, () => [url]),
    });
  });
}
