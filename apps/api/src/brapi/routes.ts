import express, { type Request, Router } from 'express';
import { groupBy } from '#statistics';
import type { PostedPhoto } from '../generated/prisma/client.ts';
import { rowId } from '../graphql/builder.ts';
import { contextOf } from '../http/identify.ts';
import { announcePhotos, describePhoto, storePhoto } from '../services/brapi/photos.ts';
import { postScores } from '../services/brapi/scores.ts';
import { visibleStudies } from '../services/brapi/studies.ts';
import type { Context } from '../services/context.ts';
import { notFound } from '../services/names.ts';
import { checkFileSize } from '../storage/file-store.ts';
import { changedPhoto, changedScores, newPhotos, newScores, variableSearch } from './bodies.ts';
import { envelope, matching, paged, whole } from './envelope.ts';
import { observationOf, receiptOf, tableOf, valuesAsked } from './observations.ts';
import {
  cropOf,
  germplasmAsked,
  LOCATION,
  PROGRAMME,
  studiesAsked,
  studyOf,
  trialOf,
} from './studies.ts';
import { LEVELS, replicatesIn, unitOf, unitsAsked } from './units.ts';
import { variablesIn } from './variables.ts';

type Call = (context: Context, request: Request) => unknown;

const list =
  (read: (context: Context, request: Request) => unknown[] | Promise<unknown[]>): Call =>
  async (context, request) =>
    paged(request.query, await read(context, request));

const imageOf = ({ id, details, imageId }: PostedPhoto) => ({
  ...(details as object),
  imageDbId: String(id),
  imageURL: imageId ? `/files/images/${imageId}/original` : undefined,
});

const idIn = ({ params }: Request) => rowId(String(params.imageDbId ?? params.studyDbId));

const CALLS: Record<string, Call> = {
  'GET /serverinfo': () => envelope({ serverName: 'leafgrade', calls: services() }),
  'GET /commoncropnames': list(async (context) =>
    [...new Set((await visibleStudies(context)).map(cropOf))].sort(),
  ),
  'GET /programs': list(() => [PROGRAMME]),
  'GET /locations': list(() => [LOCATION]),
  'GET /observationlevels': list(() => LEVELS),
  'GET /trials': list(async (...asked) => (await studiesAsked(...asked)).map(trialOf)),
  'GET /studies': list(async (...asked) => (await studiesAsked(...asked)).map(studyOf)),
  'GET /germplasm': list(germplasmAsked),

  'GET /studies/:studyDbId': async (context, request) => {
    const study = (await visibleStudies(context)).find(({ id }) => id === idIn(request));
    return envelope(studyOf(study ?? notFound('study')));
  },

  'GET /variables': list(async (context, request) =>
    matching(request, variablesIn(await studiesAsked(context, request)), {
      observationVariableDbId: (own) => own.observationVariableDbId,
      observationVariableName: (own) => own.observationVariableName,
    }),
  ),

  'POST /search/variables': async (context, { body }) => {
    const search = variableSearch(body);
    const among = (asked: string[] | null | undefined, own: string) =>
      !asked?.length || asked.includes(own);
    const studies = (await visibleStudies(context)).filter(({ id }) =>
      among(search.studyDbIds, String(id)),
    );
    const variables = variablesIn(studies).filter(
      (own) =>
        among(search.observationVariableDbIds, own.observationVariableDbId) &&
        among(search.observationVariableNames, own.observationVariableName),
    );
    return paged(search, variables);
  },

  'GET /observationunits': async (context, request) => {
    const replicates = await replicatesIn(context, await studiesAsked(context, request));
    return paged(request.query, unitsAsked(request, replicates), unitOf);
  },

  'GET /observations': async (context, request) => {
    const replicates = await replicatesIn(context, await studiesAsked(context, request));
    return paged(request.query, valuesAsked(request, replicates), observationOf);
  },

  'GET /observations/table': async (context, request) => {
    const studies = await studiesAsked(context, request);
    return tableOf(request, studies, await replicatesIn(context, studies));
  },

  'POST /observations': async (context, { body }) =>
    whole((await postScores(context, newScores(body))).map(receiptOf)),

  'PUT /observations': async (context, { body }) =>
    whole((await postScores(context, changedScores(body))).map(receiptOf)),

  'POST /images': async (context, { body }) =>
    whole((await announcePhotos(context, newPhotos(body))).map(imageOf)),

  'PUT /images/:imageDbId': async (context, request) =>
    envelope(imageOf(await describePhoto(context, idIn(request), changedPhoto(request.body)))),

  'PUT /images/:imageDbId/imagecontent': async (context, request) => {
    checkFileSize(Number(request.headers['content-length'] ?? 0));
    const bytes = request.iterator({ destroyOnReturn: false });
    return envelope(imageOf(await storePhoto(context, idIn(request), bytes)));
  },
};

const ROUTES = Object.entries(CALLS).map(([name, call]) => {
  const [method, path] = name.split(' ') as [string, string];
  return { method, path, call };
});

function services() {
  return [...groupBy(ROUTES, ({ path }) => path)].map(([path, own]) => ({
    service: path.slice(1).replace(/:(\w+)/, '{$1}'),
    methods: own.map(({ method }) => method),
    versions: ['2.1'],
    contentTypes: ['application/json'],
    dataTypes: ['application/json'],
  }));
}

/** The part of BrAPI 2.1 that Field Book and QBMS call. */
export function brapiRoutes(): Router {
  const router = Router();
  for (const { method, path, call } of ROUTES) {
    // A photo's bytes are taken as they are, whatever their Content-Type claims.
    const parsers = path.endsWith('/imagecontent') ? [] : [express.json({ limit: '4mb' })];
    router[method.toLowerCase() as 'get' | 'post' | 'put'](
      path,
      ...parsers,
      async (request, response) => {
        response.json(await call(contextOf(response), request));
      },
    );
  }
  return router.use(({ method, path }) => notFound(`BrAPI call here as ${method} ${path}`));
}
