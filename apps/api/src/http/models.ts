import { Router } from 'express';
import { UserError } from '#grading';
import { trainingSet } from '../services/models/training-set.ts';
import { installModel } from '../services/models/versions.ts';
import { sendDownload } from './data.ts';
import { contextOf } from './identify.ts';

const MAX_MODEL_BYTES = 200e6;

/** Corrections out, and models in. */
export function modelRoutes(): Router {
  const router = Router();

  router.get('/protocols/:name/corrections.zip', async (request, response) => {
    await sendDownload(response, await trainingSet(contextOf(response), request.params.name));
  });

  router.put('/protocols/:name/models', async (request, response) => {
    async function* limited(): AsyncIterable<Uint8Array> {
      let size = 0;
      for await (const chunk of request.iterator({ destroyOnReturn: false })) {
        size += chunk.length;
        if (size > MAX_MODEL_BYTES)
          throw new UserError(`A model is at most ${MAX_MODEL_BYTES / 1e6} MB.`, 'TOO_LARGE');
        yield chunk;
      }
    }
    const { version, modelSha256: sha256 } = await installModel(
      contextOf(response),
      request.params.name,
      limited(),
    );
    response.status(201).json({ version, sha256 });
  });

  return router;
}
