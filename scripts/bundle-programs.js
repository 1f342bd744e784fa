// Bundles the two programs that Node starts, which otherwise spend most of a short command finding modules.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { licensesOf } from './licenses.js';
import { root } from './setup.js';

/** The libraries of many files that most commands load. The others stay in `node_modules`. */
const BUNDLED = ['execa', 'p-queue', 'picomatch', 'smol-toml', 'unbash', 'yaml', 'zod'];

const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const chunks = join(root, 'dist', 'chunks');
rmSync(chunks, { recursive: true, force: true });

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ['cli/main.ts', 'batch/child.ts'],
  outdir: 'dist',
  // `packagePath` expects its code to lie one folder deep.
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  // Libraries in CommonJS need it for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});

writeFileSync(join(chunks, 'LICENSES.txt'), `${licensesOf(metafile)}\n`);
