import { posix } from 'node:path';
import { type Response, Router } from 'express';
import { UserError } from '#grading';
import { rowId } from '../graphql/builder.ts';
import type { Context } from '../services/context.ts';
import { imageById } from '../services/images.ts';
import { heatMap, leafPicture, photoPreview } from '../services/pictures.ts';
import { parseDate } from '../services/replicates.ts';
import { addImage } from '../services/uploads.ts';
import { checkFileSize } from '../storage/file-store.ts';

function sendPicture(response: Response, type: 'jpeg' | 'png', bytes: Uint8Array): void {
  // Ids start again in another data folder on the same port, so the browser must check its copy.
  response.type(type).set('Cache-Control', 'private, no-cache').send(Buffer.from(bytes));
}

/** What is not JSON: uploads, originals and pictures. */
export function fileRoutes(context: Context): Router {
  const router = Router();

  // A PUT needs a preflight from any other site, and none is ever granted.
  router.put('/experiments/:id/images', async (request, response) => {
    const text = (name: string) => {
      const value = request.query[name] ?? '';
      if (typeof value !== 'string') throw new UserError(`Give "${name}" once.`);
      return value.trim() || null;
    };
    checkFileSize(Number(request.headers['content-length'] ?? 0));
    const dpi = text('dpi');
    const { id, outcome } = await addImage(context, {
      experimentId: rowId(request.params.id),
      path: text('path') ?? '',
      isolate: text('isolate'),
      date: parseDate(text('date')),
      dpi: dpi === null ? null : Number(dpi),
      move: text('move') === 'true',
      bytes: request.iterator({ destroyOnReturn: false }),
    });
    response.status(outcome === 'added' ? 201 : 200).json({ id: String(id), outcome });
  });

  router.get('/images/:id/original', async (request, response) => {
    const { sha256, path } = await imageById(context.db, rowId(request.params.id));
    const options = {
      dotfiles: 'allow',
      headers: { 'Cache-Control': 'private, no-cache' },
    } as const;
    response.download(context.files.pathOf(sha256), posix.basename(path), options);
  });

  router.get('/images/:id/preview.jpg', async (request, response) => {
    sendPicture(response, 'jpeg', await photoPreview(context, rowId(request.params.id)));
  });

  for (const size of ['small', 'large'] as const) {
    router.get(`/grades/:id/${size}.jpg`, async (request, response) => {
      sendPicture(response, 'jpeg', await leafPicture(context, rowId(request.params.id), size));
    });
  }

  router.get('/grades/:id/heat.png', async (request, response) => {
    sendPicture(response, 'png', await heatMap(context, rowId(request.params.id)));
  });

  return router;
}
