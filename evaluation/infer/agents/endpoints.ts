export const OPENAI = 'https://api.openai.com/v1';
export const ANTHROPIC = 'https://api.anthropic.com';

/** For agents that name a model as LiteLLM does, such as `openai/NAME`. */
export function endpointByPrefix(model: string | undefined): string | undefined {
  if (model?.startsWith('openai/')) return OPENAI;
  return model?.startsWith('anthropic/') ? ANTHROPIC : undefined;
}
