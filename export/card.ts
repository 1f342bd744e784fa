import { stringify } from 'yaml';
import { unique } from '../base/collections.js';
import { codeBlock, codeSpan } from '../base/markdown.js';
import type { Manifest } from './export.js';
import type { ExportFormat } from './formats/format.js';
import type { ExportedSource } from './sources.js';

/** An export's README, which is also its dataset card: `datasets` finds the data through its header. */
export function datasetCard(format: ExportFormat, manifest: Manifest): string {
  const { split, spec, tasks, sources, caveats } = manifest;
  const path = format.dataFile?.(manifest);
  const header = {
    pretty_name: `featcarve tasks (${split})`,
    license: unique(sources.map(({ license }) => hubLicense(license))),
    task_categories: ['text-generation'],
    tags: ['code', 'featcarve'],
    ...(path && { configs: [{ config_name: 'default', data_files: [{ split, path }] }] }),
  };
  const blocks = [
    `---\n${stringify(header, { version: '1.1' })}---`,
    `# Feature-building tasks for ${format.title}`,
    'Each task is a repository with one feature taken out, a statement that asks for it back, and hidden tests. ' +
      'Level 1 adds the feature to the repository; level 2 writes it from scratch. ' +
      'featcarve made them from the sources below, and checked that the tests fail without the feature and pass with it.',
    `Tasks: ${tasks.length}. Split: ${codeSpan(split)}. Spec level: ${codeSpan(spec)}. \`export.json\` lists them.`,
    '## Use',
    codeBlock(['./build-images.sh', ...format.usage(manifest)].join('\n'), 'sh'),
    'An image has the workspace at `/testbed`, and holds neither the solution nor the hidden tests.',
    '## Limits',
    [
      "A workspace holds the solutions of the same repository's other tasks, so divide training from testing by repository.",
      'A model may have been trained on a public source.',
      ...caveats,
    ]
      .map((caveat) => `- ${asText(caveat)}`)
      .join('\n'),
    '## Sources',
    "The code, tests and documentation in a task remain under their source's licence.",
    sources.map(sourceLine).join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}

/** The Hub knows single SPDX ids, in lower case and without the GPL's suffixes. */
function hubLicense(license: string | null): string {
  const id = license?.toLowerCase().replace(/-(only|or-later)$/, '') ?? 'unknown';
  const known = /^(mit|isc|zlib|unlicense|unknown|bsd-[23]-clause|(apache|mpl|epl|bsl|cc0|[al]?gpl)-\d\.\d)$/;
  return known.test(id) ? id : 'other';
}

function sourceLine({ name, commit, license, license_files, tasks }: ExportedSource): string {
  const files =
    license_files.map((path) => codeSpan(path.replace(/\s/g, ' '))).join(', ') || 'no licence file';
  return `- ${asText(`${name} at ${commit}: ${license ?? 'licence not recognised'}`)} (${files}). Tasks: ${tasks}.`;
}

function asText(text: string): string {
  return text.replace(/\s/g, ' ').replace(/[\\`*_[\]<&]/g, '\\$&');
}
