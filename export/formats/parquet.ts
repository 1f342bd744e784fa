import { parquetWriteBuffer } from 'hyparquet-writer';
import type { ExportedTask } from '../task/exported-task.js';
import { type ExportChoice, type ExportFormat, refuseBytes } from './format.js';

type Schema = NonNullable<Parameters<typeof parquetWriteBuffer>[0]['schema']>;
type Column = [
  type: 'string' | 'strings' | 'INT32' | 'DOUBLE',
  read: (exported: ExportedTask, choice: ExportChoice) => unknown,
];

/** Rows hold whole patches, and a reader loads a group at a time. */
const ROW_GROUP_SIZE = 100;

const COLUMNS = Object.entries<Column>({
  instance_id: ['string', ({ task }) => task.id],
  digest: ['string', ({ task }) => task.digest],
  title: ['string', ({ task }) => task.title],
  level: ['INT32', ({ task }) => task.level],
  repo: ['string', ({ task }) => task.repo.name],
  commit: ['string', ({ task }) => task.repo.commit],
  license: ['string', ({ task }) => task.repo.license],
  spec: ['string', (_, { spec }) => spec],
  problem_statement: ['string', ({ statement }) => statement],
  patch: ['string', ({ goldPatch }) => `${goldPatch}`],
  test_patch: ['string', ({ testsPatch }) => `${testsPatch}`],
  fail_to_pass: ['strings', ({ task }) => task.fail_to_pass],
  pass_to_pass: ['strings', ({ task }) => task.pass_to_pass],
  lines: ['INT32', ({ task }) => task.size.lines],
  files: ['INT32', ({ task }) => task.size.files],
  strength: ['DOUBLE', ({ task }) => task.strength?.score ?? null],
  stratum: ['string', ({ task }) => task.difficulty?.stratum ?? null],
  flags: ['strings', ({ task }) => task.flags],
  overlaps: ['strings', ({ task }) => task.overlaps],
  variant_of: ['string', ({ task }) => task.variant?.of ?? null],
  written_first: ['string', ({ task }) => task.written?.first ?? null],
  written_median: ['string', ({ task }) => task.written?.median ?? null],
  written_last: ['string', ({ task }) => task.written?.last ?? null],
  image: ['string', ({ image }) => image],
  test_script: ['string', ({ script }) => `#!/bin/sh\n${script.writeSpec}\n${script.grade}\n`],
});

const dataFile = ({ split }: ExportChoice): string => `data/${split}.parquet`;

export const parquet: ExportFormat<unknown[]> = {
  title: 'Parquet',
  caveats: () => [
    'A row holds the solution and the hidden tests. Give an agent only its problem_statement and image.',
  ],
  dataFile,
  usage: ({ split }) => [
    `python -c "import datasets, os; print(datasets.load_dataset(os.getcwd(), split='${split}'))"`,
  ],
  refuse: ({ goldPatch, testsPatch }) => refuseBytes(goldPatch, testsPatch),
  row: (exported, choice) => COLUMNS.map(([, [, read]]) => read(exported, choice)),
  sharedFiles: (rows, choice) => new Map([[dataFile(choice), { bytes: encode(rows), mode: 'file' }]]),
};

/** The schema is given, since a column of nulls or of empty lists would not show its type. */
function encode(rows: readonly unknown[][]): Buffer {
  const buffer = parquetWriteBuffer({
    columnData: COLUMNS.map(([name], index) => ({ name, data: rows.map((row) => row[index]) })),
    schema: [
      { name: 'root', num_children: COLUMNS.length },
      ...COLUMNS.flatMap(([name, [type]]) => schemaOf(name, type)),
    ],
    rowGroupSize: ROW_GROUP_SIZE,
  });
  return Buffer.from(buffer);
}

function schemaOf(name: string, type: Column[0]): Schema {
  if (type === 'string')
    return [{ name, type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' }];
  if (type !== 'strings') return [{ name, type, repetition_type: 'OPTIONAL' }];
  return [
    { name, converted_type: 'LIST', repetition_type: 'OPTIONAL', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...schemaOf('element', 'string'),
  ];
}
