// Bundles the report's page with its libraries, which therefore need not be installed with the package.
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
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

/** Every report is a copy of these libraries, and their licences ask to be passed on. */
function licenses() {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file.`);
    return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(root, folder, file), 'utf8').trim()}`;
  });
}

// A browser reads a carriage return as a newline, which would change the script's hash.
const notice = licenses().join('\n\n\n').replaceAll('\r', '').replaceAll('*/', '* /');
appendFileSync(outfile, `/*\n${notice}\n*/\n`);
