import { z } from 'zod';
import { UserError } from '#grading';
import { parsedBody, text } from '../http/body.ts';
import { parseObservationId, parseUnitId, unitId } from '../services/brapi/ids.ts';
import type { Score } from '../services/brapi/scores.ts';

/** Field Book sends 500 at a time. */
const MAX_POSTED = 1000;

const short = text.max(500);
/** R turns a number in a string into a number as readily as the other way. */
const word = z.union([short, z.number()], 'a string is needed').transform(String);

const Reference = z
  .object({
    referenceSource: short.nullish(),
    referenceId: word.nullish(),
    referenceID: word.nullish(),
  })
  // The standard has spelled it both ways, and clients look for either.
  .transform(({ referenceSource, referenceId, referenceID }) => {
    const id = referenceId ?? referenceID;
    return { referenceSource, referenceId: id, referenceID: id };
  });
const References = z.array(Reference).max(20).nullish();

const Observation = z.object({
  observationUnitDbId: word,
  observationVariableDbId: word,
  value: word.nullable(),
  observationTimeStamp: short.nullish(),
  collector: short.nullish(),
  externalReferences: References,
  additionalInfo: z.object({ dpi: word.nullish() }).nullish(),
});
const Change = Observation.partial({ observationUnitDbId: true, observationVariableDbId: true });

/** An id that is only a row number on one phone comes with that phone's name, as a second reference. */
function referencesKey(references: z.infer<typeof References>): string | null {
  const parts = references?.map((own) => `${own.referenceSource}=${own.referenceId}`) ?? [];
  const isOwn = references?.some(
    (own) => own.referenceId && own.referenceSource !== 'Field Book Device',
  );
  return isOwn ? JSON.stringify(parts.sort()) : null;
}

function remarksOf({
  observationTimeStamp,
  collector,
  externalReferences,
}: z.infer<typeof Change>) {
  return { observationTimeStamp, collector, externalReferences: externalReferences ?? [] };
}

export function newScores(body: unknown): Score[] {
  return parsedBody(z.array(Observation).max(MAX_POSTED), body).map((own) => {
    const dpi = own.additionalInfo?.dpi;
    const stamp = own.observationTimeStamp ? `${own.observationTimeStamp} ${dpi}` : null;
    return {
      unit: parseUnitId(own.observationUnitDbId),
      variable: own.observationVariableDbId,
      dpi: dpi ? Number(dpi) : undefined,
      value: own.value ?? '',
      identity: referencesKey(own.externalReferences) ?? stamp,
      remarks: remarksOf(own),
    };
  });
}

export function changedScores(body: unknown): Score[] {
  const changes = Object.entries(parsedBody(z.record(short, Change), body));
  if (changes.length > MAX_POSTED)
    throw new UserError(`Send at most ${MAX_POSTED} observations at once.`, 'TOO_LARGE');
  return changes.map(([id, own]) => {
    const { measure, dpi, ...unit } = parseObservationId(id);
    if ((own.observationUnitDbId ?? unitId(unit)) !== unitId(unit))
      throw new UserError(`The observation "${id}" cannot move to another unit.`);
    const identity = referencesKey(own.externalReferences);
    return {
      unit,
      variable: { measure },
      dpi,
      value: own.value ?? '',
      identity,
      remarks: remarksOf(own),
    };
  });
}

const Photo = z.object({
  observationUnitDbId: word,
  imageFileName: short.nullish(),
  imageName: short.nullish(),
  imageTimeStamp: short.nullish(),
  imageFileSize: z.number().nullish(),
  imageWidth: z.number().nullish(),
  imageHeight: z.number().nullish(),
  mimeType: short.nullish(),
  description: text.max(2000).nullish(),
  externalReferences: References,
});

export const newPhotos = (body: unknown) => parsedBody(z.array(Photo).max(MAX_POSTED), body);
export const changedPhoto = (body: unknown) => parsedBody(Photo.partial(), body);

const ids = z.union([word.transform((id) => [id]), z.array(word)]).nullish();
const Search = z.object({
  observationVariableDbIds: ids,
  observationVariableNames: ids,
  studyDbIds: ids,
  page: word.nullish(),
  pageSize: word.nullish(),
});

export const variableSearch = (body: unknown) => parsedBody(Search, body);
