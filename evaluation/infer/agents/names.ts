export const PRESET_NAMES = ['codex', 'claude-code', 'openhands', 'mini-swe-agent'] as const;

export type PresetName = (typeof PRESET_NAMES)[number];
