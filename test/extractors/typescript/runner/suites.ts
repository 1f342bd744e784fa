import { afterAll, beforeAll, vi } from 'vitest';
import type { Installation } from '../../../../extractors/typescript/sandbox/installation.js';
import type {
  RunnerName,
  Suite,
  TypeScriptSettings,
} from '../../../../extractors/typescript/settings/schema.js';
import { openLocalRuntime } from '../../../../runtime/local/runtime.js';
import type { Runtime } from '../../../../runtime/runtime.js';
import { cliVariables } from '../../../support/cli.js';
import { ownInstallation } from '../installation.js';

export const limits = { runSeconds: 200, testSeconds: 100 };

/** One line that gives a CommonJS test file `describe`, `it`, `before`, `assert` and, where there is one, `expect`. */
export const HEADERS: Record<RunnerName, string> = {
  vitest: `import { describe, it, beforeAll as before, expect } from 'vitest'; import assert from 'node:assert';`,
  jest: `const assert = require('node:assert'), before = beforeAll;`,
  mocha: `const assert = require('node:assert');`,
  node: `const { describe, it, before } = require('node:test'); const assert = require('node:assert');`,
};

/** Opens a runtime for the tests of a file. */
export function useInstallations() {
  let runtime: Runtime;
  beforeAll(async () => {
    for (const [name, value] of Object.entries(cliVariables())) vi.stubEnv(name, value);
    runtime = await openLocalRuntime(undefined);
  });
  afterAll(() => runtime.close());
  return (
    runner: RunnerName,
    suite: Partial<Suite> = {},
    more: Partial<TypeScriptSettings> = {},
  ): Promise<Installation> =>
    // Babel would take most of Jest's time.
    ownInstallation(runtime, { runner, args: runner === 'jest' ? ['--transform={}'] : [], ...suite }, more);
}
