// A run for a test to kill: it prints a line once its install hangs. The argument marks the hanging process.
import { createViteServer } from 'vitest/node';

const vite = await createViteServer({
  configFile: false,
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const { openRuntime } = await vite.ssrLoadModule('/runtime/machine/open.ts');
const [platform, mark] = process.argv.slice(2);
const runtime = await openRuntime({});
await runtime.provide('stuck', {
  platform: JSON.parse(platform),
  access: { env: {}, paths: [] },
  steps: (sandbox) =>
    sandbox.run({
      argv: ['sh', '-c', 'touch "$1/half"; echo stuck; sleep 600; :', mark, sandbox.prefix],
      cwd: '.',
      onOutput: (_, chunk) => process.stdout.write(chunk),
    }),
});
