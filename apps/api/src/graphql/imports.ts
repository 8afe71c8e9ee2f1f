import type { ScoreImport } from '../generated/prisma/client.ts';
import { undoImport } from '../services/scores/imports.ts';
import { builder, rowId } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { iso, plain } from './fields.ts';

const ScoreImportType = builder.prismaObject('ScoreImport', {
  description: 'A table of scores that was imported.',
  fields: (t) =>
    plain<ScoreImport>(t)({
      id: ['ID', 'Its id.'],
      fileName: ['String', 'The name of the file.'],
      author: ['String', 'Who imported it.'],
      createdAt: ['String', 'ISO 8601.', ({ createdAt }) => iso(createdAt)],
      readings: ['Int', 'The number of scores that it added.'],
      undoneBy: ['String?', 'Who undid it.'],
    }),
});

builder.prismaObjectField(ExperimentType, 'scoreImports', (t) =>
  t.relatedConnection('scoreImports', {
    description: 'The tables of scores that were imported, newest first.',
    cursor: 'id',
    query: { where: { state: { not: 'STAGING' } }, orderBy: { id: 'desc' } },
  }),
);

builder.mutationField('undoScoreImport', (t) =>
  t.field({
    type: ScoreImportType,
    description: 'Takes out every score that an import added. Snapshots keep theirs.',
    args: { id: t.arg.id({ required: true, description: "The import's id." }) },
    resolve: (_, { id }, context) => undoImport(context, rowId(id)),
  }),
);
