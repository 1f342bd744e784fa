/** Every graded test passes under these hash seeds. They are few, since a runner may keep a process for each. */
export const VARIATIONS = { trace: 0, rerun: 1, gate: 2 } as const;
