import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packagePath } from '../../../../base/locations.js';

const HEADERS = `
import ast, sys
from featcarve_probe.scenarios.exchanges import shown_of

headers = {"Date": "today", "Content-Length": "0", "Shelf-Width": "30"}
exchange = {"kind": "request", "sent": "", "body": "", "headers": headers}
print(*shown_of(exchange, [], ast.parse(sys.argv[1]).body)["headers"])
`;

test.for([
  ["response.headers['Shelf-Width']", 'Shelf-Width'],
  ['response.headers[WIDTH]', 'Shelf-Width'],
  ['response[WIDTH]', 'Shelf-Width'],
  ['WIDTH not in response', 'Shelf-Width'],
  ['name in response.text', ''],
  ["response.json['date']", ''],
])('a test that looks at `%s` is shown the headers "%s"', async ([look = '', shown]) => {
  const env = { PYTHONPATH: packagePath('extractors/python'), PYTHONDONTWRITEBYTECODE: '1' };
  expect((await execa('python3', ['-c', HEADERS, look], { env })).stdout).toBe(shown);
});
