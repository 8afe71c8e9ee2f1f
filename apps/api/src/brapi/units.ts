import type { Request } from 'express';
import { unitId } from '../services/brapi/ids.ts';
import {
  type Sheet,
  type SheetLeaf,
  type SheetReplicate,
  sheetOf,
} from '../services/brapi/sheet.ts';
import type { Study } from '../services/brapi/studies.ts';
import type { Context } from '../services/context.ts';
import { matching } from './envelope.ts';
import { LOCATION, PROGRAMME } from './studies.ts';

/** The standard's nearest words for a replicate and a leaf. Field Book looks for `plot`. */
const PLOT = { levelName: 'plot', levelOrder: 0 };
const SAMPLE = { levelName: 'sample', levelOrder: 1 };
export const LEVELS = [PLOT, SAMPLE];

/** A replicate, or one leaf of it. */
export interface Place {
  sheet: Sheet;
  replicate: SheetReplicate;
  leaf: Pick<SheetLeaf, 'number'> | null;
}

export const levelOf = ({ leaf }: Place) => (leaf ? SAMPLE : PLOT);
const idOf = ({ replicate, leaf }: Place) =>
  unitId({ replicateId: replicate.id, leaf: leaf?.number ?? null });

export const PLACE_FILTERS = {
  observationUnitDbId: idOf,
  observationUnitLevelName: (place: Place) => levelOf(place).levelName,
  germplasmDbId: ({ replicate }: Place) => replicate.cultivarId,
};

export async function replicatesIn(
  context: Context,
  studies: Study[],
): Promise<Omit<Place, 'leaf'>[]> {
  const sheets: Sheet[] = [];
  for (const { id } of studies) sheets.push(await sheetOf(context, id));
  return sheets.flatMap((sheet) => sheet.replicates.map((replicate) => ({ sheet, replicate })));
}

export function unitsAsked(request: Request, replicates: Omit<Place, 'leaf'>[]): Place[] {
  const all = replicates.flatMap((own) =>
    [null, ...own.replicate.leaves].map((leaf) => ({ ...own, leaf })),
  );
  return matching<Place>(request, all, PLACE_FILTERS);
}

/** What names a unit, wherever it is mentioned. */
export function namesOf(place: Place) {
  const { sheet, replicate, leaf } = place;
  const { cultivar, block, isolate, trial } = replicate;
  const name = [
    cultivar,
    `replicate ${block}`,
    isolate,
    trial !== 'Undated' && trial,
    leaf && `leaf ${leaf.number}`,
  ];
  return {
    studyDbId: String(sheet.experiment.id),
    studyName: sheet.experiment.name,
    germplasmDbId: String(replicate.cultivarId),
    germplasmName: cultivar,
    observationUnitDbId: idOf(place),
    observationUnitName: name.filter(Boolean).join(', '),
  };
}

export function unitOf(place: Place) {
  const { replicate, leaf } = place;
  const names = namesOf(place);
  const plot = { ...PLOT, levelCode: replicate.labelCode ?? String(replicate.id) };
  return {
    ...names,
    ...PROGRAMME,
    ...LOCATION,
    trialDbId: names.studyDbId,
    trialName: names.studyName,
    observationUnitPosition: {
      observationLevel: leaf ? { ...SAMPLE, levelCode: String(leaf.number) } : plot,
      observationLevelRelationships: [
        { levelName: 'rep', levelCode: replicate.block },
        ...(leaf ? [plot] : []),
      ],
    },
    treatments: replicate.isolate ? [{ factor: 'isolate', modality: replicate.isolate }] : [],
  };
}
