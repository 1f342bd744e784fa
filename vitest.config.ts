import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/run-folder.ts'],
    setupFiles: ['test/support/load-parser.ts'],
    // Workers mostly wait for other processes, so none of the cores needs to be kept free.
    maxWorkers: '100%',
    // Most tests build a real environment and run pytest several times.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
