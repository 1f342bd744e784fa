import type { VNode } from 'preact';
import type { Detail } from '../../data.js';
import { count } from '../shared/format.js';
import { Badge, Table } from '../shared/widgets.js';
import { Markdown } from '../text/markdown.js';

function Attempt({ run, result }: Detail['attempts'][number]): VNode {
  const { n_attempt, status, reason, fail_to_pass, pass_to_pass, diagnosis, oracle, ignored_files } = result;
  const { passed, failed } = fail_to_pass;
  const notes = [
    `${passed.length} of ${count(passed.length + failed.length, 'hidden test')} passed`,
    pass_to_pass.failed.length > 0 && `broke ${count(pass_to_pass.failed.length, 'other test')}`,
    oracle && `asked ${count(oracle.questions, 'question')} and learnt ${count(oracle.recovered, 'fact')}`,
    ignored_files.length > 0 && `ignored: ${ignored_files.join(', ')}`,
  ];
  const { failures = [], facts = [], parts = [] } = diagnosis ?? {};
  return (
    <section>
      <h3>
        {run}, attempt {n_attempt} <Badge word={status} />
      </h3>
      {reason && <p>{reason}</p>}
      <p class="note">{notes.filter(Boolean).join(' · ')}</p>
      {failures.length > 0 && (
        <Table
          head={['Failure', 'Message', 'Tests']}
          rows={failures.map(({ kind, message, test, tests }) => [
            <Badge key="kind" word={kind} />,
            <>
              <code>{message}</code>
              <small>{test}</small>
            </>,
            tests,
          ])}
        />
      )}
      {parts.length > 0 && (
        <Table
          head={['Part', 'Passed', 'Tests']}
          rows={parts.map(({ name, passed, total }) => [name, passed, total])}
        />
      )}
      {facts.length > 0 && (
        <Table
          head={['Fact that failed tests depend on', 'The agent', 'Tests']}
          rows={facts.map(({ text, source, tests }) => [
            <Markdown key="text" text={text} />,
            <Badge key="source" word={source} />,
            tests,
          ])}
        />
      )}
    </section>
  );
}

export function Attempts({ detail: { attempts } }: { detail: Detail }): VNode | VNode[] {
  if (attempts.length === 0) return <p class="note">No run has graded this task.</p>;
  return attempts.map((attempt, index) => <Attempt key={index} {...attempt} />);
}
