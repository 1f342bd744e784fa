import type { VNode } from 'preact';
import { SPEC_LEVELS } from '../../../dataset/schema/spec-level.js';
import { describeWriter } from '../../../dataset/schema/writer.js';
import type { Detail } from '../../data.js';
import { count } from '../shared/format.js';
import { useKeys } from '../shared/keys.js';
import { Badge, Table } from '../shared/widgets.js';
import { Markdown } from '../text/markdown.js';

interface Props {
  detail: Detail;
  level: string;
  setLevel(level: string): void;
}

export function Statement({ detail: { specs, facts, statement_by }, level, setLevel }: Props): VNode {
  const levels = SPEC_LEVELS.filter((name) => name in specs);
  const shown = levels.find((name) => name === level) ?? 'full';
  const heldBack = facts.filter((fact) => SPEC_LEVELS.indexOf(fact.level) > SPEC_LEVELS.indexOf(shown));
  useKeys({ s: () => setLevel(levels[(levels.indexOf(shown) + 1) % levels.length] ?? shown) });

  return (
    <>
      <p class="row">
        {levels.map((name) => (
          <button key={name} type="button" aria-pressed={name === shown} onClick={() => setLevel(name)}>
            {name}
          </button>
        ))}
        {facts.length > 0 && (
          <span class="note">
            States {facts.length - heldBack.length} of {count(facts.length, 'fact')}.
          </span>
        )}
        <span class="note">The statement was {describeWriter(statement_by)}.</span>
      </p>
      <Markdown text={specs[shown] ?? ''} />
      {heldBack.length > 0 && (
        <details>
          <summary>{count(heldBack.length, 'fact')} held back</summary>
          <Table
            head={['Kind', 'From', 'Fact']}
            rows={heldBack.map(({ kind, level, text }) => [
              kind,
              <Badge key="level" word={level} />,
              <Markdown key="text" text={text} />,
            ])}
          />
        </details>
      )}
    </>
  );
}
