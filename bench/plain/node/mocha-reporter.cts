// A reporter for Mocha that writes Jest's format. Mocha's own JSON joins a test's titles into one text.
import fs = require('node:fs');

interface Test {
  file?: string;
  title: string;
  titlePath(): string[];
}

interface Runner {
  on(event: string, listener: (test: Test) => void): void;
}

export = class {
  constructor(runner: Runner) {
    const testResults: object[] = [];
    for (const [event, status] of Object.entries({ pass: 'passed', fail: 'failed', pending: 'skipped' }))
      runner.on(event, (test) => {
        const result = { ancestorTitles: test.titlePath().slice(0, -1), title: test.title, status };
        testResults.push({ name: test.file ?? '', assertionResults: [result] });
      });
    runner.on('end', () => fs.writeFileSync(process.env.BENCH_REPORT ?? '', JSON.stringify({ testResults })));
  }
};
