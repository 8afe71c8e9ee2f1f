import { pipeline } from 'node:stream/promises';
import express, { type Request, type RequestHandler, type Response, Router } from 'express';
import { UserError } from '#grading';
import { checkFileSize as checkTableSize, LIMITS, parseColumns, UNITS } from '#tables';
import { rowId } from '../graphql/builder.ts';
import { requireRole } from '../services/access.ts';
import { ARCHIVE_LIMITS } from '../services/archive/format.ts';
import { importArchive } from '../services/archive/restore.ts';
import { exportArchive } from '../services/archive/write.ts';
import { type Download, exportTable, FORMATS, type Wanted } from '../services/export/export.ts';
import { parseHints } from '../services/intake/hints.ts';
import { LEVELS } from '../services/rows/columns.ts';
import { importScores, previewScores } from '../services/scores/imports.ts';
import type { ScoreSettings } from '../services/scores/read.ts';
import { checkFileSize } from '../storage/file-store.ts';
import { parameter } from './files.ts';
import { contextOf } from './identify.ts';

/** A failure on the way breaks the connection, so that no client takes a part for the whole. */
export async function sendDownload(response: Response, { name, content }: Download): Promise<void> {
  response.attachment(name.replace(/[/\\]/g, '-')).set('Cache-Control', 'private, no-store');
  await pipeline(content, response).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') console.error(error);
  });
}

function tableNamed(file: string): Pick<Wanted, 'level' | 'format'> {
  const level = LEVELS.find((known) => file.startsWith(`${known}.`));
  const format = file.slice(`${level}.`.length);
  if (level && Object.hasOwn(FORMATS, format)) return { level, format: format as Wanted['format'] };
  throw new UserError(
    `There is no table "${file}". Its name is one of ${LEVELS.join(', ')}, and ends in one of .${Object.keys(FORMATS).join(', .')}.`,
    'NOT_FOUND',
  );
}

function settingsOf(request: Request): ScoreSettings {
  const { isolate, date, dpi } = parseHints(request.query);
  const given = parameter(request, 'unit');
  const unit = UNITS.find((known) => known === given);
  if (given && !unit) throw new UserError(`The unit is one of ${UNITS.join(', ')}.`);
  const columns = parseColumns([request.query.column ?? []].flat().map(String));
  return { sheet: parameter(request, 'sheet') ?? undefined, unit, columns, isolate, date, dpi };
}

/** A mistyped value must not pass for "no", and store what was only to be looked at. */
function isPreview(request: Request): boolean {
  const value = parameter(request, 'preview') ?? 'false';
  if (value !== 'true' && value !== 'false') throw new UserError('"preview" is true or false.');
  return value === 'true';
}

const STILL_WORKING_MS = 60_000;

/** Refuses before the body is read, and keeps a client from giving up on a long import. */
function upload(checkSize: (bytes: number) => void): RequestHandler {
  return (request, response, next) => {
    requireRole(contextOf(response), 'EDITOR');
    checkSize(Number(request.headers['content-length'] ?? 0));
    const timer = setInterval(() => {
      if (request.complete && !response.headersSent) response.writeProcessing();
    }, STILL_WORKING_MS);
    response.on('close', () => clearInterval(timer));
    next();
  };
}

/** Tables and archives, out and in. */
export function dataRoutes(): Router {
  const router = Router();

  router.get('/experiments/:id/tables/:file', async (request, response) => {
    const wanted = { ...tableNamed(request.params.file), snapshot: parameter(request, 'snapshot') };
    const id = rowId(request.params.id);
    await sendDownload(response, await exportTable(contextOf(response), id, wanted));
  });

  router.get('/experiments/:id/archive.zip', async (request, response) => {
    await sendDownload(
      response,
      await exportArchive(contextOf(response), rowId(request.params.id)),
    );
  });

  const wholeBody = express.raw({ type: () => true, limit: LIMITS.fileBytes, inflate: false });
  router.put('/scores', upload(checkTableSize), wholeBody, async (request, response) => {
    const context = contextOf(response);
    const file = {
      fileName: parameter(request, 'name') ?? 'scores.csv',
      bytes: request.body ?? new Uint8Array(),
      settings: settingsOf(request),
    };
    const id = parameter(request, 'experimentId');
    if (isPreview(request)) {
      const planned = {
        name: parameter(request, 'experiment') ?? '',
        protocol: parameter(request, 'protocol'),
      };
      response.json(await previewScores(context, id ? rowId(id) : planned, file));
    } else if (id) response.json(await importScores(context, rowId(id), file));
    else throw new UserError('Give the experiment, as "experimentId".');
  });

  const archiveSize = (bytes: number) => checkFileSize(bytes, ARCHIVE_LIMITS.bytes);
  router.put('/archives', upload(archiveSize), async (request, response) => {
    const bytes = request.iterator({ destroyOnReturn: false });
    const options = { name: parameter(request, 'name'), preview: isPreview(request) };
    response.json(await importArchive(contextOf(response), bytes, options));
  });

  return router;
}
