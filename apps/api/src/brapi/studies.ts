import type { Request } from 'express';
import { cultivarsIn, type Study, visibleStudies } from '../services/brapi/studies.ts';
import { protocolOf } from '../services/catalogue.ts';
import type { Context } from '../services/context.ts';
import { formatDate } from '../services/dates.ts';
import { matching } from './envelope.ts';

/** An installation is one programme, in which each experiment is a trial with one study. */
export const PROGRAMME = { programDbId: '1', programName: 'leafgrade' };
export const LOCATION = { locationDbId: '1', locationName: 'Laboratory' };

export const cropOf = ({ protocol }: Study): string => protocolOf(protocol).crop ?? 'any';
const isActive = ({ lockedAt }: Study) => lockedAt === null;

function startOf({ inoculations, createdAt }: Study): string {
  return (
    inoculations.flatMap(({ date }) => (date ? formatDate(date) : [])).sort()[0] ??
    formatDate(createdAt)
  );
}

/** The experiments that a request's filters leave. One that is hidden is like one that is not there. */
export async function studiesAsked(context: Context, request: Request): Promise<Study[]> {
  return matching(request, await visibleStudies(context), {
    studyDbId: ({ id }) => id,
    trialDbId: ({ id }) => id,
    studyName: ({ name }) => name,
    trialName: ({ name }) => name,
    programDbId: () => PROGRAMME.programDbId,
    locationDbId: () => LOCATION.locationDbId,
    commonCropName: cropOf,
    active: isActive,
  });
}

function sharedBy(study: Study) {
  return {
    ...PROGRAMME,
    trialDbId: String(study.id),
    trialName: study.name,
    commonCropName: cropOf(study),
    active: isActive(study),
  };
}

export function trialOf(study: Study) {
  return { ...sharedBy(study), startDate: startOf(study) };
}

export function studyOf(study: Study) {
  const { title, version } = protocolOf(study.protocol);
  return {
    ...sharedBy(study),
    ...LOCATION,
    studyDbId: String(study.id),
    studyName: study.name,
    studyType: 'Detached leaf assay',
    studyDescription: `${title}, protocol version ${version}${study.generated ? '. Its photos were drawn by code' : ''}.`,
    startDate: `${startOf(study)}T00:00:00Z`,
    seasons: [startOf(study).slice(0, 4)],
  };
}

export async function germplasmAsked(context: Context, request: Request) {
  const ids = (await studiesAsked(context, request)).map(({ id }) => id);
  const cultivars = matching(request, await cultivarsIn(context, ids), {
    germplasmDbId: ({ id }) => id,
    germplasmName: ({ name }) => name,
  });
  return cultivars.map(({ id, name, synonyms }) => ({
    germplasmDbId: String(id),
    germplasmName: name,
    defaultDisplayName: name,
    synonyms: synonyms.map((synonym) => ({ synonym: synonym.name })),
  }));
}
