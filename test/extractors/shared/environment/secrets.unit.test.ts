import { expect, it } from 'vitest';
import { redact, secretsIn } from '../../../../extractors/shared/environment/secrets.js';

it('takes credentials out of messages', () => {
  const secrets = secretsIn({ PIP_INDEX_URL: 'https://me:hunter2@a.invalid', UV_INDEX_X_PASSWORD: 'sesame' });
  expect(redact('https://me:pw@a.invalid/x?token=1 refused hunter2 and sesame', secrets)).toBe(
    'https://a.invalid/x refused *** and ***',
  );
});
