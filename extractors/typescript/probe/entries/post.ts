// Posts its arguments to a URL, and prints the answer.

import { request } from 'node:http';

const [url = '', ...words] = process.argv.slice(2);

request(url, { method: 'POST', agent: false }, (response) => {
  process.exitCode = response.statusCode === 200 ? 0 : 1;
  response.pipe(process.stdout);
})
  .on('error', ({ message }) => {
    console.error(message);
    process.exitCode = 1;
  })
  .end(words.join(' '));
