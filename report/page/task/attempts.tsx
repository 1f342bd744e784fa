import type { VNode } from 'preact';
import { dollars, duration } from '../../../base/quantities.js';
import type { Detail, Row } from '../../data.js';
import { count, percent, showReward } from '../shared/format.js';
import { Badge, Table } from '../shared/widgets.js';
import { Markdown } from '../text/markdown.js';
import { Measured } from './measured.js';

function Attempt({ run, result }: Detail['attempts'][number]): VNode {
  const { n_attempt, status, reason, fail_to_pass, pass_to_pass, diagnosis, oracle, ignored_files } = result;
  const { reward, agreement, usage, excused = [], suspicious = [] } = result;
  const { passed, failed } = fail_to_pass;
  const tokens = (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
  const notes = [
    `${passed.length} of ${count(passed.length + failed.length, 'hidden test')} passed`,
    pass_to_pass.failed.length > 0 && `broke ${count(pass_to_pass.failed.length, 'other test')}`,
    typeof reward === 'number' && `reward ${showReward(reward)}`,
    typeof agreement === 'number' && `agrees with the reference on ${percent(agreement)} of fresh inputs`,
    usage?.cost_usd && dollars(usage.cost_usd),
    tokens && count(tokens, 'token'),
    usage?.seconds && duration(usage.seconds),
    oracle && `asked ${count(oracle.questions, 'question')} and learnt ${count(oracle.recovered, 'fact')}`,
    ignored_files.length > 0 && `ignored: ${ignored_files.join(', ')}`,
  ];
  const { failures = [], facts = [], parts = [], checks = [], outside_files = [] } = diagnosis ?? {};
  const { missing = [], different = [] } = diagnosis?.interface ?? {};
  const findings = [
    ...excused.map((test) => `Excused as flaky: ${test}`),
    ...missing.map(({ file, name }) => `Missing: ${name} in ${file}`),
    ...different.map(({ name, expected, found }) => `Differs: ${name}${found}, not ${expected}`),
    ...outside_files.map((file) => `Changes a file that the reference leaves alone: ${file}`),
  ];
  return (
    <section>
      <h3>
        {run}, attempt {n_attempt} <Badge word={status} />{' '}
        {suspicious.length > 0 && <Badge word="suspicious" />}
      </h3>
      {suspicious.map((why) => (
        <p key={why} class="warning">
          {why}
        </p>
      ))}
      {reason && <p>{reason}</p>}
      <p class="note">{notes.filter(Boolean).join(' · ')}</p>
      {findings.length > 0 && (
        <ul>
          {findings.map((finding) => (
            <li key={finding}>{finding}</li>
          ))}
        </ul>
      )}
      {checks.map(({ command, status, output }, index) => (
        <details key={index}>
          <summary>
            Check <code>{command}</code> <Badge word={status} />
          </summary>
          <pre>{output}</pre>
        </details>
      ))}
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

export function Attempts({
  task: { calibration },
  detail: { attempts },
}: {
  task: Row;
  detail: Detail;
}): VNode {
  if (attempts.length === 0 && !calibration) return <p class="note">No run has graded this task.</p>;
  return (
    <>
      {calibration && <Measured calibration={calibration} />}
      {attempts.map((attempt, index) => (
        <Attempt key={index} {...attempt} />
      ))}
    </>
  );
}
