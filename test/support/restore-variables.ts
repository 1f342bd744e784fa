import { afterAll, vi } from 'vitest';

// Test files share a process, so none may leave its variables to the next.
afterAll(() => void vi.unstubAllEnvs());
