import type { Fact } from '../../dataset/schema/fact.js';
import { functionOfTest, type TestId } from '../../dataset/schema/test-id.js';
import { heldBack } from '../oracle/answer.js';
import type { Conversation } from '../oracle/conversation.js';
import type { AttemptDiagnosis } from '../run/result.js';
import type { RunSettings } from '../run/settings.js';

/** The facts that failed tests depend on, and how the agent could have known each. */
export function traceFacts(
  facts: readonly Fact[],
  failed: readonly TestId[],
  settings: RunSettings,
  conversation: Conversation | undefined,
): AttemptDiagnosis['facts'] {
  const held = new Set(heldBack(facts, conversation ?? settings));
  const answered = new Set(conversation?.turns.flatMap((turn) => turn.facts));
  const sourceOf = (fact: Fact): AttemptDiagnosis['facts'][number]['source'] => {
    if (!held.has(fact)) return 'told';
    return answered.has(fact.id) ? 'asked' : 'never-had';
  };
  return facts
    .map((fact) => {
      const needing = new Set(fact.tests);
      const tests = failed.filter((test) => needing.has(test) || needing.has(functionOfTest(test))).length;
      return { id: fact.id, text: fact.text, source: sourceOf(fact), tests };
    })
    .filter(({ tests }) => tests > 0);
}
