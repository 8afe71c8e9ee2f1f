import SchemaBuilder from '@pothos/core';
import PrismaPlugin from '@pothos/plugin-prisma';
import RelayPlugin from '@pothos/plugin-relay';
import { UserError } from '#grading';
import type PrismaTypes from '../generated/pothos.ts';
import { getDatamodel } from '../generated/pothos.ts';
import type { Context } from '../services/context.ts';

export const PAGE = { defaultSize: 100, maxSize: 5000 };

export const builder = new SchemaBuilder<{
  Context: Context;
  PrismaTypes: PrismaTypes;
  DefaultFieldNullability: false;
  DefaultEdgesNullability: false;
  DefaultNodeNullability: false;
}>({
  plugins: [PrismaPlugin, RelayPlugin],
  defaultFieldNullability: false,
  prisma: {
    client: (context) => context.db,
    dmmf: getDatamodel(),
    defaultConnectionSize: PAGE.defaultSize,
    maxConnectionSize: PAGE.maxSize,
  },
  relay: {
    nodesOnConnection: true,
    nodeQueryOptions: false,
    nodesQueryOptions: false,
    edgesFieldOptions: { nullable: false },
    nodeFieldOptions: { nullable: false },
  },
});

builder.queryType({
  description:
    'What can be read. An experiment that the caller may not see does not seem to exist.',
});
builder.mutationType({
  description: 'What can be changed. Each change is recorded with its author.',
});

/** The row number in an `ID` argument or a URL. */
export function rowId(id: string | number): number {
  if (!/^\d{1,9}$/.test(String(id))) throw new UserError(`"${id}" is not an id.`, 'NOT_FOUND');
  return Number(id);
}

/** An enum whose GraphQL names are its values in capitals: `lesion-diameter` is `LESION_DIAMETER`. */
export function wordEnum<const Word extends string>(
  name: string,
  words: readonly Word[],
  description: string,
) {
  const values = Object.fromEntries(
    words.map((value) => [value.toUpperCase().replaceAll('-', '_'), { value }]),
  );
  return builder.enumType(name, { values: values as Record<string, { value: Word }>, description });
}
