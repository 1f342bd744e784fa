import { defineConfig } from 'vitest/config';

const UNIT_TESTS = 'test/**/*.unit.test.ts';

export default defineConfig({
  test: {
    setupFiles: ['test/support/load-parser.ts', 'test/support/restore-variables.ts'],
    // Workers mostly wait for other processes, so none of the cores needs to be kept free.
    maxWorkers: '100%',
    // Loading the source again for each file would take longer than many of their tests do.
    isolate: false,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [UNIT_TESTS],
          // No program can be found, so a test that needs git or Python fails here.
          env: { PATH: '/nonexistent' },
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'integration',
          include: ['test/**/*.test.ts'],
          exclude: [UNIT_TESTS],
          // Projects get this machine's Node.js, whichever they would prefer.
          env: { FEATCARVE_NODE_DOWNLOAD: '0' },
          globalSetup: ['test/support/run-folder.ts'],
          // Most tests build a real environment and run pytest several times.
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
});
