import { pipeline } from 'node:stream/promises';
import { type Response, Router } from 'express';
import { UserError } from '#grading';
import { rowId } from '../graphql/builder.ts';
import { type Download, exportTable, FORMATS, type Wanted } from '../services/export/export.ts';
import { LEVELS } from '../services/rows/columns.ts';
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

/** Tables and archives, out and in. */
export function dataRoutes(): Router {
  const router = Router();

  router.get('/experiments/:id/tables/:file', async (request, response) => {
    const wanted = { ...tableNamed(request.params.file), snapshot: parameter(request, 'snapshot') };
    const id = rowId(request.params.id);
    await sendDownload(response, await exportTable(contextOf(response), id, wanted));
  });

  return router;
}
