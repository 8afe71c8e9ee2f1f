import { inflateRawSync } from 'node:zlib';
import {
  type Box,
  LESION,
  type LeafMask,
  severityPercent,
  sharedPart,
  UNNAMED,
  UserError,
} from '#grading';
import { checkDiseaseNames, type Line, MAX_DISEASES, type MeasuredMask } from '#inference';
import { type Observation, Prisma } from '../../generated/prisma/client.ts';
import { requireRole } from '../access.ts';
import type { Context } from '../context.ts';
import { type Edit, editableTrial, editing } from '../editing.ts';
import { addGrades, maskOf } from '../grades.ts';
import { imageById } from '../images.ts';
import { wholeNumber } from '../names.ts';
import { checkWindow } from '../pictures.ts';
import {
  claim,
  editingLeaf,
  type LeafToEdit,
  leafToEdit,
  percentText,
  type Seen,
} from './editing-leaf.ts';
import { leafFor } from './identity.ts';

const MAX_MASK_SIDE = 1024;
const MOST_SHARED = 0.1;

/** `cells` is base64 of raw DEFLATE. */
export interface SentMask extends Omit<LeafMask, 'cells'> {
  cells: string;
}

function unpacked({ cells: packed, ...grid }: SentMask): LeafMask {
  const count =
    wholeNumber(grid.width, "mask's width", 1, MAX_MASK_SIDE) *
    wholeNumber(grid.height, "mask's height", 1, MAX_MASK_SIDE);
  const { diseases = [] } = grid;
  wholeNumber(diseases.length, 'number of diseases', 0, MAX_DISEASES);
  checkDiseaseNames(diseases.filter((_, at) => at !== diseases.indexOf(UNNAMED)));
  const highest = LESION + Math.max(0, diseases.length - 1);
  try {
    const cells = inflateRawSync(Buffer.from(packed, 'base64'), { maxOutputLength: count });
    if (cells.length === count && cells.every((cell) => cell <= highest)) return { ...grid, cells };
  } catch {
    // Told below, in the same words as a wrong length.
  }
  throw new UserError(
    `The mask must be ${count} bytes from 0 to ${highest}, deflated and in base64.`,
  );
}

function presentMask({ measuredGrade }: LeafToEdit): LeafMask {
  if (!measuredGrade?.mask) throw new UserError('This leaf was scored by eye, and has no picture.');
  return maskOf(measuredGrade.mask);
}

const severityOf = ({ lesionPixels, leafPixels }: MeasuredMask) =>
  percentText(severityPercent(lesionPixels, leafPixels));

/** Reactions were read from the old lesions, so they are proposed anew. */
async function remeasure(
  { db, user, experiment }: Edit,
  id: number,
  measured: MeasuredMask,
  painted = false,
): Promise<void> {
  await addGrades(db, experiment.protocol, { source: 'PERSON', author: user.name, painted }, [
    [id, measured],
  ]);
  await db.observation.update({
    where: { id },
    data: { reviewedBy: user.name, sites: Prisma.DbNull },
  });
}

/** It starts as removed, so that reverting removes it again and its grades are kept. */
async function addObservation(
  edit: Edit,
  imageId: number,
  leafId: number,
  measured: MeasuredMask,
): Promise<Observation> {
  const { db, journal } = edit;
  const { experimentId, dpi } = await db.image.findUniqueOrThrow({ where: { id: imageId } });
  const position = 1 + (await db.observation.count({ where: { imageId } }));
  const { id } = await db.observation.create({
    data: { experimentId, imageId, dpi, leafId, position, removed: true },
  });
  await remeasure(edit, id, measured);
  await journal.watch('Observation', [id]);
  return db.observation.update({ where: { id }, data: { removed: false } });
}

export async function paintLeaf(
  context: Context,
  seen: Seen,
  cells: string,
  diseases?: string[],
): Promise<Observation> {
  const leaf = await leafToEdit(context, seen.id);
  const present = presentMask(leaf);
  const measured = await context.pool.run(
    'measureMask',
    unpacked({ ...present, cells, diseases: diseases ?? present.diseases }),
  );
  return editingLeaf(context, seen, async (edit, { id, currentGrade }) => {
    await remeasure(edit, id, measured, true);
    return `Painted: severity from ${percentText(currentGrade?.severityPercent)} to ${severityOf(measured)}`;
  });
}

export async function splitLeaf(context: Context, seen: Seen, line: Line): Promise<Observation> {
  const mask = presentMask(await leafToEdit(context, seen.id));
  const [first, second] = (await context.pool.run('splitMask', { mask, line })) as [
    MeasuredMask,
    MeasuredMask,
  ];
  return editingLeaf(context, seen, async (edit, { id, imageId, leaf, dpi, currentGrade }) => {
    await remeasure(edit, id, first);
    await addObservation(edit, imageId ?? 0, await leafFor(edit, leaf.replicateId, dpi), second);
    return `Split a leaf of ${percentText(currentGrade?.severityPercent)} into ${severityOf(first)} and ${severityOf(second)}`;
  });
}

export async function mergeLeaves(context: Context, seen: Seen, other: Seen): Promise<Observation> {
  const [first, second] = [await leafToEdit(context, seen.id), await leafToEdit(context, other.id)];
  if (first.imageId !== second.imageId || first.id === second.id)
    throw new UserError('Merge two different leaves of one photo.');
  const merged = await context.pool.run('mergeMasks', [first, second].map(presentMask));
  return editingLeaf(context, seen, async (edit, { id, currentGrade }) => {
    await claim(edit, other);
    await edit.db.observation.update({
      where: { id: other.id },
      data: { removed: true, reviewedBy: edit.user.name },
    });
    await remeasure(edit, id, merged);
    const before = [currentGrade, second.currentGrade]
      .map((grade) => percentText(grade?.severityPercent))
      .join(' and ');
    return `Merged with leaf ${second.position}: ${before} into ${severityOf(merged)}`;
  });
}

export function removeLeaf(context: Context, seen: Seen): Promise<Observation> {
  return editingLeaf(context, seen, async ({ db, user }, { id, currentGrade }) => {
    await db.observation.update({ where: { id }, data: { removed: true, reviewedBy: user.name } });
    return `Removed as not a leaf; it was ${percentText(currentGrade?.severityPercent)}`;
  });
}

export async function proposeMask(
  context: Context,
  imageId: number,
  window: Box,
): Promise<LeafMask> {
  requireRole(context, 'EDITOR');
  const { files, pool } = context;
  const image = await imageById(context, imageId);
  const { modelSha256, protocol } = await editableTrial(context, image.experimentId);
  checkWindow(window, image);
  return pool.run('proposeMask', {
    photo: await files.pathOf(image.sha256),
    model: { path: await files.pathOf(modelSha256), device: 'cpu' },
    window,
    protocol,
  });
}

/** `replicateId` may be left out where the photo shows only one. */
export async function addLeaf(
  context: Context,
  imageId: number,
  sent: SentMask,
  replicateId: number | null,
): Promise<Observation> {
  requireRole(context, 'EDITOR');
  const image = await imageById(context, imageId);
  checkWindow(sent.window, image);
  const measured = await context.pool.run('measureMask', unpacked(sent));
  return editing(context, image.experimentId, async (edit) => {
    const { replicateIds, dpi, path } = await edit.db.image.findUniqueOrThrow({
      where: { id: imageId },
    });
    const others = await edit.db.mask.findMany({
      where: { grade: { measuredFor: { imageId, removed: false } } },
    });
    if (sharedPart(measured.mask, others.map(maskOf)) > MOST_SHARED)
      throw new UserError(
        'This lies over a leaf that is there already. Paint that one, or paint it out of this one as background.',
      );
    const [owner, rival] = replicateIds.filter((id) => id === (replicateId ?? id));
    if (!owner || rival)
      throw new UserError("Say which of the photo's replicates the leaf belongs to.");
    const added = await addObservation(edit, imageId, await leafFor(edit, owner, dpi), measured);
    await edit.journal.record(
      `Added leaf ${added.position}, of ${severityOf(measured)}, to ${path}`,
      { imageId, leafIds: [added.leafId] },
    );
    return added;
  });
}
