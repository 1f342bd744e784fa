import { writeFileSync } from 'node:fs';
import { setUp } from './setup.js';

setUp();
const { configJsonSchema } = await import('../dist/batch/config-schema.js');
writeFileSync(new URL('../repos.schema.json', import.meta.url), JSON.stringify(configJsonSchema, null, 2));
