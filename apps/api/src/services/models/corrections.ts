import { LESION, type LeafMask, type Protocol, renamed, UNNAMED } from '#grading';
import type { Prisma } from '../../generated/prisma/client.ts';
import { visible } from '../access.ts';
import type { Context } from '../context.ts';
import { maskOf } from '../grades.ts';
import { PRESENT } from '../observations.ts';

export interface Correction {
  observationId: number;
  leafId: number;
  photoSha256: string;
  mask: LeafMask;
}

export interface Corrections {
  /** What mask values 2 and up mean in all of them. Empty where lesions are not named. */
  diseases: string[];
  leaves: Correction[];
  /** Those that were passed over for having lesions that nobody has named. */
  unnamed: number;
}

/** Leaves whose mask is a person's, and which nobody has excluded or typed another severity for. */
export function correctionsWhere(
  context: Context,
  protocolName: string,
): Prisma.ObservationWhereInput {
  return {
    ...PRESENT,
    experiment: { ...visible(context), generated: false, protocol: { name: protocolName } },
    currentGrade: { source: 'PERSON', painted: true },
    exclusions: { none: {} },
  };
}

/** The newest first. */
export async function correctionsOf(
  context: Context,
  protocol: Protocol,
  most: number,
): Promise<Corrections> {
  const rows = await context.db.observation.findMany({
    where: correctionsWhere(context, protocol.name),
    include: { image: true, currentGrade: { include: { mask: true } } },
    orderBy: { currentGradeId: 'desc' },
    take: most,
  });
  const all = rows.flatMap(({ id, leafId, image, currentGrade }) =>
    image && currentGrade?.mask
      ? { observationId: id, leafId, photoSha256: image.sha256, mask: maskOf(currentGrade.mask) }
      : [],
  );
  const shownIn = ({ mask: { cells, diseases } }: Correction) =>
    [...new Set(cells)]
      .filter((value) => value >= LESION)
      .map((value) => diseases?.[value - LESION] ?? UNNAMED);
  const shown = all.map(shownIn);
  const named = shown.flat().filter((name) => name !== UNNAMED);
  if (named.length === 0)
    return {
      diseases: [],
      unnamed: 0,
      leaves: all.map((leaf) => ({ ...leaf, mask: renamed(leaf.mask, [UNNAMED]) })),
    };
  const diseases = [...new Set([...(protocol.staged ? protocol.diseases : []), ...named])];
  const leaves = all.filter((_, at) => !shown[at]?.includes(UNNAMED));
  return {
    diseases,
    unnamed: all.length - leaves.length,
    leaves: leaves.map((leaf) => ({ ...leaf, mask: renamed(leaf.mask, diseases) })),
  };
}
