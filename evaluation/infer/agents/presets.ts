import type { Preset } from './agent.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { miniSweAgent } from './mini-swe-agent.js';
import type { PresetName } from './names.js';
import { openHands } from './openhands.js';

export const PRESETS: Record<PresetName, Preset> = {
  codex,
  'claude-code': claudeCode,
  openhands: openHands,
  'mini-swe-agent': miniSweAgent,
};
