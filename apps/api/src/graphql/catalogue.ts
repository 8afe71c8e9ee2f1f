import { resolveArrayConnection } from '@pothos/plugin-relay';
import { FLAGS, type Flag, nameKey, PROTOCOLS, type Protocol } from '#grading';
import type { Prisma } from '../generated/prisma/client.ts';
import { NOT_DELETED } from '../services/experiments.ts';
import { builder, PAGE } from './builder.ts';

export const ProtocolType = builder.objectRef<Protocol>('Protocol').implement({
  description: 'How an assay is run and graded.',
  fields: (t) => ({
    name: t.exposeString('name'),
    version: t.exposeInt('version'),
    title: t.exposeString('title'),
    crop: t.exposeString('crop', { nullable: true }),
    diseases: t.exposeStringList('diseases'),
    unit: t.exposeString('unit', { description: 'What is measured as one: `leaf` or `leaflet`.' }),
    gradeLimits: t.floatList({
      description: 'The highest severity, in percent, of each grade from 0.',
      resolve: ({ gradeLimits }) => [...gradeLimits],
    }),
    dpi: t.int({
      nullable: true,
      description: 'The usual day of assessment.',
      resolve: ({ assay }) => assay.dpi,
    }),
  }),
});

export const FlagType = builder.objectRef<{ name: Flag }>('Flag').implement({
  description: 'A reason to look at a leaf before trusting its numbers.',
  fields: (t) => ({
    name: t.exposeString('name'),
    meaning: t.string({ resolve: ({ name }) => FLAGS[name] }),
  }),
});

builder.prismaObject('Model', {
  description: 'A model file, which never changes.',
  fields: (t) => ({ name: t.exposeString('name'), sha256: t.exposeString('sha256') }),
});

builder.prismaObject('Isolate', {
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    mock: t.exposeBoolean('mock', { description: 'A water control, which comparisons leave out.' }),
  }),
});

builder.prismaObject('Cultivar', {
  description: 'A cultivar or clone, shared by all experiments.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    entries: t.relatedConnection('entries', {
      description: 'Its part in each experiment, newest first.',
      cursor: 'id',
      query: { where: { experiment: NOT_DELETED }, orderBy: { id: 'desc' } },
    }),
  }),
});

function cultivarsWhere(containing: string | null | undefined): Prisma.CultivarWhereInput {
  // Prisma passes `contains` to LIKE as it is.
  const contains = nameKey(containing ?? '').replace(/[\\%_]/g, '\\$&');
  return { key: { contains }, entries: { some: { experiment: NOT_DELETED } } };
}

builder.queryFields((t) => ({
  protocols: t.connection({
    type: ProtocolType,
    description: 'The protocols that a new experiment may follow.',
    resolve: (_, args) => resolveArrayConnection({ args, ...PAGE }, PROTOCOLS),
  }),
  cultivars: t.prismaConnection({
    type: 'Cultivar',
    description: 'Cultivars in any experiment, by name.',
    cursor: 'key',
    args: {
      containing: t.arg.string({ description: 'Part of the name, in any case and spacing.' }),
    },
    totalCount: (_, { containing }, { db }) =>
      db.cultivar.count({ where: cultivarsWhere(containing) }),
    resolve: (query, _, { containing }, { db }) =>
      db.cultivar.findMany({
        ...query,
        where: cultivarsWhere(containing),
        orderBy: { key: 'asc' },
      }),
  }),
  cultivar: t.prismaField({
    type: 'Cultivar',
    nullable: true,
    args: { name: t.arg.string({ required: true, description: 'In any case and spacing.' }) },
    resolve: (query, _, { name }, { db }) =>
      db.cultivar.findUnique({ ...query, where: { key: nameKey(name) } }),
  }),
}));
