import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { packagePath } from '../../base/locations.js';
import { writeTree } from '../../tree/disk.js';
import { generateProject } from '../growth/generate.js';
import { table } from '../harness/markdown.js';
import type { Bench, Findings } from '../harness/step.js';

const [SMALL, LARGE] = [600, 6000];

const number = z.number();
const figuresSchema = z.object({
  tests: number,
  candidates: number,
  graph: number,
  selection: number,
  held: number,
  peak: number,
});

type Figures = z.infer<typeof figuresSchema>;

async function measure(functions: number, { scratch, signal }: Bench): Promise<Figures> {
  const folder = join(scratch, `grown-${functions}`);
  await writeTree(folder, generateProject(functions));
  const script = packagePath('dist', 'bench', 'growth', 'measure.js');
  const { stdout } = await execa(process.execPath, ['--expose-gc', script, folder], { cancelSignal: signal });
  return figuresSchema.parse(JSON.parse(stdout));
}

/** How graph and selection grow with a generated repository. */
export async function growth(bench: Bench): Promise<Findings> {
  const [small, large] = [await measure(SMALL, bench), await measure(LARGE, bench)];
  const keys = figuresSchema.keyof().options;
  return {
    sound: small.candidates > 0,
    markdown: [
      table(
        [
          'Functions',
          'Tests',
          'Candidates',
          'Graph (s)',
          'Selection (s)',
          'They hold (MB)',
          'Peak of the process (MB)',
        ],
        [
          [SMALL, ...keys.map((key) => Number(small[key].toFixed(2)))],
          [LARGE, ...keys.map((key) => Number(large[key].toFixed(2)))],
          ['Ratio', ...keys.map((key) => (large[key] / small[key]).toFixed(1))],
        ],
      ),
    ],
  };
}
