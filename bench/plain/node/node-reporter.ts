// A reporter for `node --test` that writes Jest's format, since Node has no reporter for JSON.
import type { TestEvent } from 'node:test/reporters';

export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const titles: string[] = [];
  const testResults: object[] = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if ((type !== 'test:pass' && type !== 'test:fail') || data.details.type === 'suite') continue;
    const status = type === 'test:fail' ? 'failed' : data.skip || data.todo ? 'skipped' : 'passed';
    const result = { ancestorTitles: titles.slice(0, data.nesting), title: data.name, status };
    testResults.push({ name: data.file ?? '', assertionResults: [result] });
  }
  yield JSON.stringify({ testResults });
}
