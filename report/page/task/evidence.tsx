import type { VNode } from 'preact';
import type { Detail } from '../../data.js';
import { count, number, percent, plain } from '../shared/format.js';
import { Badge, Figures, Table } from '../shared/widgets.js';
import { Diff } from '../text/markdown.js';
import { Patch } from '../text/patch.js';

export function HiddenTests({ detail }: { detail: Detail }): VNode {
  const { fail_to_pass, hidden_pass_to_pass, excluded, testsPatch } = detail;
  return (
    <>
      <details>
        <summary>
          Must fail without the feature and pass with it: {count(fail_to_pass.length, 'test')}
        </summary>
        <pre>{fail_to_pass.join('\n')}</pre>
      </details>
      {hidden_pass_to_pass.length > 0 && (
        <details>
          <summary>Must pass with and without it: {count(hidden_pass_to_pass.length, 'test')}</summary>
          <pre>{hidden_pass_to_pass.join('\n')}</pre>
        </details>
      )}
      {excluded.length > 0 && (
        <details>
          <summary>Not graded: {count(excluded.length, 'test')}</summary>
          <Table
            head={['Test', 'Why']}
            rows={excluded.map(({ test, reason }) => [<code key="test">{test}</code>, reason])}
          />
        </details>
      )}
      <Patch text={testsPatch} />
    </>
  );
}

export function Gates({ detail: { gates, logs } }: { detail: Detail }): VNode {
  const rows = Object.entries(gates).map(([name, { status, summary, ...evidence }]) => [
    <code key="name" class="word">
      {name}
    </code>,
    <Badge key="status" word={status} />,
    <>
      {summary}
      <small>
        {Object.entries(evidence)
          .map(([key, value]) => `${key}: ${plain(value)}`)
          .join(' · ')}
      </small>
    </>,
  ]);
  return (
    <>
      <Table head={['Gate', 'Verdict', 'Evidence']} rows={rows} />
      {Object.entries(logs).map(([name, log]) => (
        <details key={name}>
          <summary>{name}</summary>
          <pre>{log}</pre>
        </details>
      ))}
    </>
  );
}

export function Mutants({ detail: { strength } }: { detail: Detail }): VNode | null {
  if (!strength) return null;
  const { mutants, killed, line_coverage, survivors, partial } = strength;
  const figures = {
    Mutants: number(mutants),
    Killed: number(killed),
    'Lines covered': percent(line_coverage),
  };
  return (
    <>
      <Figures figures={figures} />
      {partial?.survivors.map((file) => (
        <p key={file} class="warning">
          The hidden tests pass without the solution's changes to <code>{file}</code>.
        </p>
      ))}
      {survivors.length > 0 && (
        <p class="note">The hidden tests still pass after each of these changes to the solution.</p>
      )}
      {survivors.map(({ file, line, kind, diff }, index) => (
        <div key={index}>
          <h3>
            <code>
              {file}:{line}
            </code>{' '}
            <Badge word={kind} />
          </h3>
          <Diff text={diff.slice(Math.max(0, diff.search(/^@@/m)))} />
        </div>
      ))}
    </>
  );
}
