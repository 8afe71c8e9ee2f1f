import { counted, UserError } from '#grading';
import type { SeenLabel } from '#inference';
import type { Image, LeafSide, PlacedBy } from '../../generated/prisma/client.ts';
import { daysBetween, formatDate } from '../dates.ts';
import type { Work } from '../editing.ts';
import { MAX_DPI } from '../names.ts';
import {
  type NamedReplicate,
  type NamedUnit,
  replicateFor,
  replicatesById,
  replicateText,
  WITH_NAMES,
} from '../replicates.ts';
import { checkMockFolder } from './folder-path.ts';
import type { Choice, Hints } from './hints.ts';
import { type Naming, namingOf } from './naming.ts';
import { Unsettled } from './question.ts';
import { hasDate, hasIsolate, rosterOf } from './roster.ts';

/** A photo's row with its JSON read. */
export interface Arrival extends Omit<Image, 'hints' | 'choice' | 'labels'> {
  hints: Hints;
  choice: Choice;
  labels: SeenLabel[];
}

export const arrivalOf = (image: Image): Arrival => image as unknown as Arrival;

export interface Place {
  replicates: NamedReplicate[];
  placedBy: PlacedBy;
  /** Where each replicate's label lies, if they were found by their labels. */
  labels: SeenLabel[];
  dpi: number | null;
  side: LeafSide | null;
}

/** A photo this long after the last planned day is more likely from a camera with a wrong clock. */
const LATE_DAYS = 7;

/** A planned experiment must have the replicates. Any other gains those that are new. */
export async function replicatesNamed(
  work: Work,
  units: NamedUnit[],
  folders: string[],
): Promise<NamedReplicate[]> {
  const roster =
    work.experiment.plan &&
    (await rosterOf(
      work,
      units.map(({ cultivar }) => cultivar),
    ));
  const replicates: NamedReplicate[] = [];
  for (const unit of units) {
    if (!roster) checkMockFolder([...folders, unit.cultivar], unit.isolate ?? null);
    replicates.push(
      await (roster ? roster.find(unit, folders) : replicateFor(work.db, work.experiment.id, unit)),
    );
  }
  if (new Set(replicates.map(({ id }) => id)).size < replicates.length)
    throw new UserError('One replicate is named twice for this photo.');
  return replicates;
}

async function replicatesLabelled(
  { db, experiment }: Work,
  labels: SeenLabel[],
): Promise<NamedReplicate[]> {
  const rows = await db.replicate.findMany({
    where: {
      labelCode: { in: labels.flatMap(({ code }) => code ?? []) },
      inoculation: { experimentId: experiment.id },
    },
    include: WITH_NAMES,
  });
  return labels.map(({ code, onSheet }) => {
    const replicate = rows.find(({ labelCode }) => labelCode === code);
    if (!replicate) throw new UserError(`Its label, ${code}, is not one of this experiment's.`);
    if (!replicate.planned)
      throw new UserError(
        `Its label is for ${replicateText(replicate)}, which was dropped from the plan.`,
      );
    if (labels.length < onSheet)
      throw new UserError(
        `Its tray sheet has ${onSheet} labels, but ${counted(labels.length, 'was', 'were')} read. Take it again with all in view.`,
      );
    return replicate;
  });
}

/** A folder that names no cultivar of the experiment, such as a camera's, says nothing. */
async function checkAgainstNames(
  work: Work,
  replicates: NamedReplicate[],
  naming: Naming,
): Promise<void> {
  const { isolate, date, units } = naming;
  const roster = units.length
    ? await rosterOf(
        work,
        units.map(({ cultivar }) => cultivar),
      )
    : null;
  const stray = units.find(({ cultivar, block }) => {
    const own = roster?.of(cultivar) ?? [];
    return (
      own.length > 0 &&
      !replicates.some((row) => row.cultivarId === own[0]?.cultivarId && row.block === block)
    );
  });
  const other =
    (stray && `${stray.cultivar}, replicate ${stray.block}`) ||
    (isolate && !replicates.some((row) => hasIsolate(row, isolate)) && isolate) ||
    (date && !replicates.some((row) => hasDate(row, date)) && date);
  if (other)
    throw new UserError(
      `Its label says ${replicates.map(replicateText).join('; ')}, but it was uploaded as ${other}.`,
    );
}

const dayUnknown = (message: string) => new Unsettled(message, { about: 'day' });

function dayOf(
  { experiment: { plan } }: Work,
  { takenAt }: Arrival,
  replicates: NamedReplicate[],
  given: number | null,
): number | null {
  const date = replicates[0]?.inoculation.date;
  if (!takenAt || !date) {
    if (given === null && plan)
      throw dayUnknown('Its day is not known: the file has no capture time.');
    return given;
  }
  const captured = daysBetween(date, takenAt);
  const clock = `It was taken on ${formatDate(takenAt)} by the camera's clock`;
  const latest = plan ? Math.max(...plan.days) + LATE_DAYS : MAX_DPI;
  if (captured < 0 || (captured > latest && given === null))
    throw dayUnknown(`${clock}, which does not fit the inoculation on ${formatDate(date)}.`);
  if (given !== null && given !== captured)
    throw dayUnknown(`${clock}, which is day ${captured}, but it was uploaded as day ${given}.`);
  return captured;
}

/** Where a photo belongs. Throws, with the reason, where that is unknown or the clues disagree. */
export async function placeOf(work: Work, image: Arrival): Promise<Place> {
  const { choice, hints, path } = image;
  const settled = choice.dpi === undefined ? hints : { ...hints, dpi: undefined };
  const naming = namingOf(
    path,
    choice.replicateIds ? { dpi: settled.dpi, side: hints.side } : settled,
  );
  // Two copies of one label are one.
  const labels = [
    ...new Map(
      image.labels.filter(({ code }) => code).map((label) => [label.code, label]),
    ).values(),
  ];
  let found: Pick<Place, 'replicates' | 'placedBy' | 'labels'>;
  if (choice.replicateIds) {
    found = {
      replicates: await replicatesById(work.db, choice.replicateIds),
      placedBy: 'PERSON',
      labels: [],
    };
  } else if (labels.length) {
    found = { replicates: await replicatesLabelled(work, labels), placedBy: 'LABEL', labels };
    await checkAgainstNames(work, found.replicates, naming);
  } else if (naming.units.length) {
    found = {
      replicates: await replicatesNamed(work, naming.units, naming.folders),
      placedBy: 'NAME',
      labels,
    };
  } else {
    const byName = !work.experiment.plan || hints.pattern;
    throw new UserError(
      byName ? naming.lack : 'No label could be read in it, and its folders name no replicate.',
    );
  }
  if (new Set(found.replicates.map(({ inoculation }) => inoculation.date?.getTime())).size > 1)
    throw new UserError(
      'It shows replicates that were inoculated on different dates. Photograph them apart.',
    );
  const dpi = choice.dpi ?? dayOf(work, image, found.replicates, naming.dpi);
  return { ...found, dpi, side: choice.side ?? naming.side };
}
