import { posix } from 'node:path';
import { type Request, type Response, Router } from 'express';
import { type Box, UserError } from '#grading';
import { rowId } from '../graphql/builder.ts';
import { imageById } from '../services/images.ts';
import { parseHints } from '../services/intake/hints.ts';
import { addImage } from '../services/intake/uploads.ts';
import { heatMap, leafPicture, photoPreview, windowPicture } from '../services/pictures.ts';
import { checkFileSize } from '../storage/file-store.ts';
import { contextOf } from './identify.ts';

/** A parameter of the URL. One that is empty counts as not given. */
export function parameter(request: Request, name: string): string | null {
  const value = request.query[name] ?? '';
  if (typeof value !== 'string') throw new UserError(`Give "${name}" once.`);
  return value.trim() || null;
}

function sendPicture(response: Response, type: 'jpeg' | 'png', bytes: Uint8Array): void {
  // Ids start again in another data folder on the same port, so the browser must check its copy.
  response.type(type).set('Cache-Control', 'private, no-cache').send(Buffer.from(bytes));
}

/** What is not JSON: uploads, originals and pictures. */
export function fileRoutes(): Router {
  const router = Router();

  // A PUT needs a preflight from any other site, and none is ever granted.
  router.put('/experiments/:id/images', async (request, response) => {
    checkFileSize(Number(request.headers['content-length'] ?? 0));
    const sha256 = parameter(request, 'sha256');
    const { id, outcome } = await addImage(contextOf(response), {
      experimentId: rowId(request.params.id),
      path: parameter(request, 'path') ?? '',
      hints: parseHints(request.query),
      move: parameter(request, 'move') === 'true',
      content: sha256 ? { sha256 } : { bytes: request.iterator({ destroyOnReturn: false }) },
    });
    response.status(outcome === 'added' ? 201 : 200).json({ id: String(id), outcome });
  });

  router.get('/images/:id/original', async (request, response) => {
    const context = contextOf(response);
    const { sha256, path } = await imageById(context, rowId(request.params.id));
    const options = {
      dotfiles: 'allow',
      headers: { 'Cache-Control': 'private, no-cache' },
    } as const;
    response.download(await context.files.pathOf(sha256), posix.basename(path), options);
  });

  router.get('/images/:id/preview.jpg', async (request, response) => {
    sendPicture(
      response,
      'jpeg',
      await photoPreview(contextOf(response), rowId(request.params.id)),
    );
  });

  router.get('/images/:id/window.jpg', async (request, response) => {
    const [x, y, width, height] = parameter(request, 'box')?.split(',').map(Number) ?? [];
    const window = { x, y, width, height } as Box;
    sendPicture(
      response,
      'jpeg',
      await windowPicture(contextOf(response), rowId(request.params.id), window),
    );
  });

  for (const size of ['small', 'large'] as const) {
    router.get(`/grades/:id/${size}.jpg`, async (request, response) => {
      sendPicture(
        response,
        'jpeg',
        await leafPicture(contextOf(response), rowId(request.params.id), size),
      );
    });
  }

  router.get('/grades/:id/heat.png', async (request, response) => {
    sendPicture(response, 'png', await heatMap(contextOf(response), rowId(request.params.id)));
  });

  return router;
}
