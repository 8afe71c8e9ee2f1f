import express, { type Request, Router } from 'express';
import { UserError } from '#grading';
import { cultivarsOf, LIMITS, photosOf, readSheets } from '#tables';
import { rowId } from '../graphql/builder.ts';
import { requireRole } from '../services/access.ts';
import { PAPERS, type Printing, printLabels } from '../services/plan/labels.ts';
import { parameter } from './files.ts';
import { contextOf } from './identify.ts';

function printingOf(request: Request): Printing {
  const paper = parameter(request, 'paper')?.toLowerCase() ?? 'a4';
  if (!Object.hasOwn(PAPERS, paper)) throw new UserError('The paper is a4 or letter.');
  const number = (name: string) => {
    const text = parameter(request, name);
    if (text !== null && !/^\d{1,4}$/.test(text))
      throw new UserError(`"${name}" must be a whole number.`);
    return text === null ? null : Number(text);
  };
  return {
    paper: paper as Printing['paper'],
    perSheet: number('perSheet'),
    batch: number('batch'),
    blind: parameter(request, 'blind') === 'true',
  };
}

/** Labels to print, and the lists that a plan or an upload starts from. */
export function planRoutes(): Router {
  const router = Router();

  router.get('/experiments/:id/labels.pdf', async (request, response) => {
    await printLabels(contextOf(response), rowId(request.params.id), printingOf(request), (name) =>
      response.attachment(name.replaceAll('/', '-')).set('Cache-Control', 'private, no-store'),
    );
  });

  for (const [kind, read] of Object.entries({ cultivars: cultivarsOf, photos: photosOf })) {
    router.put(
      `/lists/${kind}`,
      express.raw({ type: () => true, limit: LIMITS.listBytes }),
      async (request, response) => {
        requireRole(contextOf(response), 'EDITOR');
        const sheets = await readSheets(
          request.body ?? new Uint8Array(),
          parameter(request, 'name') ?? 'list.csv',
        );
        response.json({ rows: read(sheets) });
      },
    );
  }

  return router;
}
