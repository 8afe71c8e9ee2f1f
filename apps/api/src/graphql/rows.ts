import type { Snapshot } from '../generated/prisma/client.ts';
import { wholeNumber } from '../services/names.ts';
import {
  type Column,
  columnsOf,
  type LeafRow,
  REVIEWS,
  type Row,
  SHARE_OF,
  STATUSES,
} from '../services/rows/columns.ts';
import { countRows, pageOfRows, type RowPage, type RowQuestion } from '../services/rows/query.ts';
import { takeSnapshot } from '../services/rows/snapshots.ts';
import { builder, PAGE, rowId, wordEnum } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { iso, plain, plainType } from './fields.ts';

const SCALARS = {
  text: 'String?',
  date: 'String?',
  integer: 'Int?',
  number: 'Float?',
  boolean: 'Boolean?',
} as const;

function specOf({ type, description, unit }: Column): [(typeof SCALARS)[Column['type']], string] {
  const text = description.replaceAll('Blank', 'Null').replaceAll('; blank', '; null');
  return [SCALARS[type], unit ? `${text} Unit: ${unit}.` : text];
}

const ShareType = plainType<{ disease: string; percent: number | null }>(
  'DiseaseShare',
  "One disease's part of a leaf.",
)({
  disease: ['String', "The protocol's name for it."],
  percent: ['Float?', 'Its area in the mask. Null where it was not measured. Unit: % of the leaf.'],
});

const LeafRowType = builder.objectRef<LeafRow>('LeafRow').implement({
  description:
    "One leaf on one day, with people's rulings applied. It has the columns of an export by leaf.",
  fields: (t) => ({
    ...plain<Row>(t)(Object.fromEntries(columnsOf('leaf').map((own) => [own.key, specOf(own)]))),
    ...plain<Row>(t)({
      diseases: [
        [ShareType],
        'One for each disease, where the protocol tells several apart.',
        (row) =>
          Object.keys(row)
            .filter((key) => key.startsWith(SHARE_OF))
            .map((key) => ({ disease: key.slice(SHARE_OF.length), percent: row[key] })),
      ],
    }),
  }),
});

const EdgeType = plainType<RowPage['edges'][number]>(
  'LeafRowEdge',
  'A row with its place.',
)({
  cursor: ['String', 'Give it as `after` to go on from this row.'],
  node: [LeafRowType, 'The row.'],
});

const PageInfoType = plainType<RowPage>(
  'LeafRowPageInfo',
  'How to go on.',
)({
  hasNextPage: ['Boolean', 'Whether more rows follow.'],
  endCursor: [
    'String?',
    'Give it as `after` for the next page.',
    ({ edges }) => edges.at(-1)?.cursor,
  ],
});

const ConnectionType = plainType<RowPage & { question: RowQuestion }>(
  'LeafRowConnection',
  'A page of rows.',
)({
  nodes: [[LeafRowType], 'The rows.', ({ edges }) => edges.map(({ node }) => node)],
  edges: [[EdgeType], 'The rows, each with its cursor.'],
  pageInfo: [PageInfoType, 'How to go on.', (page) => page],
  totalCount: [
    'Int',
    'The number of rows on all pages. It reads them all, so ask for it once.',
    ({ question }, context) => countRows(context, question),
  ],
});

const ReviewType = wordEnum('ReviewState', REVIEWS, "The values of a row's `review`.");
const StatusType = wordEnum('RowStatus', STATUSES, "The values of a row's `status`.");

const FilterType = builder.inputType('LeafRowFilter', {
  description: 'A row must match every field that is given, and any one item of a list.',
  fields: (t) => ({
    experimentIds: t.idList({ description: 'By default every experiment that you may see.' }),
    experiment: t.string({ description: "An experiment's present name, in any case and spacing." }),
    cultivars: t.stringList({
      description: 'Names or synonyms. In a snapshot, names as they were.',
    }),
    isolates: t.stringList({ description: 'Names, in any case and spacing.' }),
    dpi: t.intList({ description: 'Days post inoculation.' }),
    inoculatedFrom: t.string({ description: 'The first `inoculationDate`, as YYYY-MM-DD.' }),
    inoculatedTo: t.string({ description: 'The last `inoculationDate`, as YYYY-MM-DD.' }),
    readFrom: t.string({ description: 'The first `readOn`, as YYYY-MM-DD.' }),
    readTo: t.string({ description: 'The last `readOn`, as YYYY-MM-DD.' }),
    review: t.field({ type: [ReviewType], description: 'What people have done with the reading.' }),
    status: t.field({ type: [StatusType], description: 'By default all, missing rows included.' }),
  }),
});

builder.queryField('leafRows', (t) =>
  t.field({
    type: ConnectionType,
    description:
      'Tidy rows, by experiment, replicate, day and leaf. While data arrives, paging neither repeats nor skips a reading that was there at its start.',
    args: {
      filter: t.arg({ type: FilterType, description: 'By default every row that you may see.' }),
      snapshot: t.arg.string({
        description: "The name of a snapshot of the filter's one experiment, to read instead.",
      }),
      first: t.arg.int({
        description: `The number of rows: ${PAGE.defaultSize} by default, ${PAGE.maxSize} at most.`,
      }),
      after: t.arg.string({ description: "The page before's `endCursor`." }),
    },
    resolve: async (_, { filter, snapshot, first, after }, context) => {
      const experimentIds = filter?.experimentIds?.map(rowId);
      const question = { filter: { ...filter, experimentIds }, snapshot };
      const size = wholeNumber(first ?? PAGE.defaultSize, 'page size', 0, PAGE.maxSize);
      return { ...(await pageOfRows(context, question, size, after)), question };
    },
  }),
);

const SnapshotType = builder.prismaObject('Snapshot', {
  description: "An experiment's rows as they once stood. It is never changed or deleted.",
  fields: (t) =>
    plain<Snapshot>(t)({
      name: ['String', 'Unique in its experiment, whatever its case and spacing.'],
      author: ['String', 'Who took it.'],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      leafRows: ['Int', 'The number of its rows by leaf.'],
      sha256: ['String', 'A fingerprint of those rows, which is the same in an imported archive.'],
    }),
});

builder.prismaObjectField(ExperimentType, 'snapshots', (t) =>
  t.relation('snapshots', {
    description: 'Its snapshots, newest first. There are 100 at most.',
    query: { orderBy: { id: 'desc' } },
  }),
);

builder.mutationField('takeSnapshot', (t) =>
  t.field({
    type: SnapshotType,
    description: "Keeps an experiment's rows as they are now, for `leafRows` and exports to read.",
    args: {
      experimentId: t.arg.id({ required: true, description: 'It may be locked.' }),
      name: t.arg.string({ required: true, description: 'What a paper would cite.' }),
    },
    resolve: (_, { experimentId, name }, context) =>
      takeSnapshot(context, rowId(experimentId), name),
  }),
);
