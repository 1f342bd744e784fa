import { expect, test } from 'vitest';
import { isNotice } from '../../tree/notices.js';

test('licences and credits are notices, and code, templates and data of such names are not', () => {
  const notices = [
    'LICENSE',
    'LICENSE-MIT.txt',
    'licenses/BSD.txt',
    'COPYING.LESSER',
    'AUTHORS.rst',
    'NOTICE',
  ];
  const others = ['licenses.py', 'license.py', 'authors.html', 'notice.json'];
  expect([...notices, ...others].filter(isNotice)).toEqual(notices);
});
