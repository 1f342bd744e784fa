import type { Correction } from '../../execution/model/prompt.js';
import type { Tokens } from '../../execution/model/tokens.js';
import type { Material } from './material.js';

export type Writing = { tokens: Tokens } & (
  | { status: 'written'; text: string }
  /** Asking again would not help. */
  | { status: 'failed'; cause: string }
);

/** A model or an agent. */
export interface Writer {
  by: 'model' | 'agent';
  /** For a warning, as in "The model small". */
  name: string;
  /** What its answers depend on, besides the material. */
  identity: unknown;
  /** `corrections` are its earlier answers for this task. Rejects when the signal aborts. */
  write(material: Material, corrections: readonly Correction[]): Promise<Writing>;
}
