// Bundles each program that runs in the sandbox of a TypeScript project into one file, which needs only Node.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from './setup.js';

const entries = join(root, 'extractors', 'typescript', 'probe', 'entries');

await build({
  entryPoints: readdirSync(entries).map((name) => join(entries, name)),
  absWorkingDir: root,
  outdir: join('dist', 'probe'),
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node18',
  logLevel: 'warning',
});
