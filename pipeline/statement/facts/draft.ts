import type { Fact, SpecLevel } from '../../../dataset/schema/fact.js';
import type { TestId } from '../../../dataset/schema/test-id.js';

export type Section = 'request' | 'location' | 'interface' | 'behaviour' | 'errors' | 'context' | 'examples';

/** A fact, with its place in a statement. */
export interface Draft {
  kind: Fact['kind'];
  text: string;
  /** `detail` is stated at `fuzzy-3` or held back until `full`, by turns. */
  level: SpecLevel | 'detail';
  section: Section;
  /** The subheading under which it stands. */
  topic?: string;
  isListItem?: boolean;
  symbols: string[];
  tests: TestId[];
  /** The code's literals that it quotes. */
  quotes?: string[];
}
