import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Most tests build a real environment and run pytest several times.
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
