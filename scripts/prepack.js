// `prepare` builds next. A fresh clone has no build tools yet, and an old `dist` may hold deleted modules.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { installMissing, root } from './setup.js';

installMissing();
rmSync(join(root, 'dist'), { recursive: true, force: true });
