import { nameKey } from '#grading';
import type { Cultivar, Prisma } from '../generated/prisma/client.ts';
import { visible } from '../services/access.ts';
import type { Context } from '../services/context.ts';
import { cultivarCalled, nearMissFinder, visibleCultivars } from '../services/cultivars.ts';
import { mergeCultivars, separateCultivar } from '../services/synonyms.ts';
import { builder } from './builder.ts';
import { batched, plain } from './fields.ts';

const nearMissesOf = batched(async (context, names: readonly string[]) => {
  const all = await context.db.cultivar.findMany({
    where: visibleCultivars(context),
    select: { name: true },
  });
  return names.map(nearMissFinder(all.map(({ name }) => name)));
});

const CultivarType = builder.prismaObject('Cultivar', {
  description: 'A cultivar or clone, shared by all experiments.',
  fields: (t) => ({
    ...plain<Cultivar>(t)({
      id: ['ID', 'Its id.'],
      name: ['String', 'As it was first spelled. Case and spacing do not matter in matching.'],
      nearMisses: [
        ['String'],
        'Other cultivars whose names may be slips for this one.',
        ({ name }, context) => nearMissesOf(context, name),
      ],
    }),
    synonyms: t.stringList({
      description: 'Other names that stand for it.',
      select: { synonyms: true },
      resolve: ({ synonyms }) => synonyms.map(({ name }) => name),
    }),
    entries: t.relatedConnection('entries', {
      description: 'Its part in each experiment, newest first.',
      cursor: 'id',
      totalCount: true,
      query: (_, context) => ({ where: { experiment: visible(context) }, orderBy: { id: 'desc' } }),
    }),
  }),
});

function cultivarsWhere(
  context: Context,
  containing: string | null | undefined,
): Prisma.CultivarWhereInput {
  // Prisma passes `contains` to LIKE as it is.
  const key = { contains: nameKey(containing ?? '').replace(/[\\%_]/g, '\\$&') };
  return { OR: [{ key }, { synonyms: { some: { key } } }], ...visibleCultivars(context) };
}

builder.queryFields((t) => ({
  cultivars: t.prismaConnection({
    type: CultivarType,
    description: 'Cultivars in any experiment, by name.',
    cursor: 'key',
    args: {
      containing: t.arg.string({
        description: 'Part of the name or a synonym, in any case and spacing.',
      }),
    },
    totalCount: (_, { containing }, context) =>
      context.db.cultivar.count({ where: cultivarsWhere(context, containing) }),
    async resolve(query, _, { containing }, context) {
      const { cultivar } = context.db;
      // Prisma starts from any row, so a made-up cursor would tell that a hidden name exists.
      const start = query.cursor && { ...query.cursor, ...visibleCultivars(context) };
      if (start && !(await cultivar.count({ where: start }))) return [];
      return cultivar.findMany({
        ...query,
        where: cultivarsWhere(context, containing),
        orderBy: { key: 'asc' },
      });
    },
  }),
  cultivar: t.prismaField({
    type: CultivarType,
    nullable: true,
    description: 'One cultivar, by its name or a synonym.',
    args: { name: t.arg.string({ required: true, description: 'In any case and spacing.' }) },
    resolve: (query, _, { name }, context) =>
      context.db.cultivar.findFirst({
        ...query,
        where: { ...cultivarCalled(name), ...visibleCultivars(context) },
      }),
  }),
}));

builder.mutationFields((t) => ({
  mergeCultivars: t.field({
    type: CultivarType,
    description:
      'Makes `name` a synonym of `into`. If it is a cultivar, its results everywhere become those of `into`, which may be a new name.',
    args: { name: t.arg.string({ required: true }), into: t.arg.string({ required: true }) },
    resolve: (_, { name, into }, context) => mergeCultivars(context, name, into),
  }),
  separateCultivar: t.field({
    type: CultivarType,
    description: 'Undoes `mergeCultivars`, and returns the cultivar that had the synonym.',
    args: { synonym: t.arg.string({ required: true }) },
    resolve: (_, { synonym }, context) => separateCultivar(context, synonym),
  }),
}));
