// Bundles the report's page with its libraries, which therefore need not be installed with the package.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { licensesOf } from './licenses.js';
import { root } from './setup.js';

const outfile = join(root, 'dist', 'report', 'page.js');

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['report/page/main.tsx'],
  outfile,
  bundle: true,
  minify: true,
  target: 'es2022',
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
});

// A browser reads a carriage return as a newline, which would change the script's hash.
const notice = licensesOf(metafile).replaceAll('\r', '').replaceAll('*/', '* /');
appendFileSync(outfile, `/*\n${notice}\n*/\n`);
