import { expect, test } from 'vitest';
import { cureImport } from '../../../../extractors/python/environment/cures/imports.js';

const adviceFor = (text: string) =>
  cureImport({
    text,
    record: { lock: 'py==1.11.0\nwerkzeug==3.0.1\n', settings: { python: '3.12' } },
  } as never);

test('a name that a package has lost asks for an older release', () => {
  expect(adviceFor("ImportError: cannot import name 'url_quote' from 'werkzeug.urls'")).toMatchObject({
    advice: expect.stringContaining('werkzeug 3.0.1 has no url_quote'),
    overrides: { packages: ['werkzeug<3.0'] },
  });
});

test('another error blames no package', () => {
  expect(adviceFor('TypeError: takes 1 argument')).toBeUndefined();
});
