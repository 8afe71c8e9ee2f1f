import { areaInMm2, equivalentDiameter, stageOf, type Trait } from '#grading';
import { judgeBatches } from '#statistics';
import { levelOfShares, sharesOf } from '../../analysis/diseases.ts';
import { ledgerOf, type Reading, UNDATED, type Unit } from '../../analysis/ledger.ts';
import { isCounted } from '../../analysis/rulings.ts';
import { lesionValues, sitesOf } from '../../analysis/sites.ts';
import { studyOf, unfollowedUnits, unitKey } from '../../analysis/study.ts';
import type { Transaction } from '../../db/database.ts';
import { daysLater } from '../dates.ts';
import type { Trial } from '../editing.ts';
import {
  type LeafRow,
  type LesionRow,
  type REVIEWS,
  SHARE_OF,
  STAGE_OF,
  type STATUSES,
} from './columns.ts';
import type { Portion, Slot } from './slots.ts';

/** What a row says that its own replicate does not show. */
export interface Controls {
  roles: Map<string, string>;
  withheld: Set<string>;
}

/** Judges the batches as the analysis does, from the checks and the mocks alone. */
export async function controlsOf(
  db: Transaction,
  experiment: Trial,
  units: Unit[],
): Promise<Controls> {
  const checks = await db.entry.findMany({
    where: { experimentId: experiment.id, role: { not: null } },
    include: { cultivar: true },
  });
  const roles = new Map(
    checks.map(({ cultivar, role }) => [cultivar.name, `${role}`.toLowerCase()]),
  );
  const ids = units.filter(({ mock, cultivar }) => mock || roles.has(cultivar)).map(({ id }) => id);
  if (ids.length === 0) return { roles, withheld: new Set() };
  const ledger = await ledgerOf(db, experiment, ids);
  const { rows, options } = await studyOf(db, [ledger], { trait: 'severity' });
  // A batch is judged only if it has inoculated leaves, for which these stand in.
  const others = [...new Set(units.map(({ trial }) => trial))].map((trial) => ({
    trial,
    cultivar: '',
    replicate: '',
    value: 0,
  }));
  const batches = judgeBatches([...rows, ...others], options, experiment.protocol.gradeLimits);
  const failed = batches.filter(({ status }) => status === 'withheld');
  return { roles, withheld: new Set(failed.map(({ trial }) => trial)) };
}

export function trialName({ name }: Pick<Trial, 'name'>, { trial }: Pick<Unit, 'trial'>): string {
  return trial === UNDATED ? name : trial;
}

function rounded(value: number | null | undefined, digits: number): number | null {
  return value == null ? null : Number(value.toFixed(digits));
}

function statusOf({ reading, ruling }: Slot): (typeof STATUSES)[number] {
  if (!reading) return ruling && ruling.reason !== 'fully-blighted' ? 'excluded' : 'missing';
  if (!isCounted(reading)) return 'excluded';
  if (reading.thrownOut) return 'thrown-out';
  const { severity, grade, diameterMm, scoredSites } = reading;
  return (severity ?? grade ?? diameterMm ?? scoredSites) === null ? 'missing' : 'measured';
}

function reviewOf({ imageId, provenance }: Reading): (typeof REVIEWS)[number] {
  if (imageId === null) return 'scored';
  if (provenance?.person) return 'corrected';
  return provenance?.reviewedBy ? 'accepted' : 'unreviewed';
}

/** A row for each of a portion's slots, in their order. */
export function leafRowsOf({ ledger, slots }: Portion, { roles, withheld }: Controls): LeafRow[] {
  const { experiment, readings } = ledger;
  const [counted, sites] = [readings.filter(isCounted), sitesOf(ledger)];
  const traits: Trait[] = ['lesion-diameter', 'growth-rate', 'infection-efficiency'];
  const [diameters, growths, efficiencies] = traits.map((t) => lesionValues(counted, sites, t));
  const places = new Map<Reading | undefined, number>(counted.map((reading, at) => [reading, at]));
  const unfollowed = unfollowedUnits(readings);
  const diseases = experiment.diseases;

  return slots.map((slot) => {
    const { unit, dpi, reading, ruling } = slot;
    const status = statusOf(slot);
    const place = places.get(reading) ?? -1;
    const counts = counted[place];
    const seen = reading?.assumed ? undefined : reading;
    const source = seen?.provenance;
    const { model, person } = source ?? {};
    const exclusion = status === 'excluded' ? (reading?.exclusion ?? ruling) : undefined;
    const mm2 = (pixels: number | null | undefined) =>
      pixels == null ? null : rounded(areaInMm2(pixels, seen?.pixelsPerMm), 2);
    const row: LeafRow = {
      trial: trialName(experiment, unit),
      cultivar: unit.cultivar,
      isolate: unit.isolate,
      replicate: unit.block,
      leaf: slot.label,
      dpi,
      severityPercent: counts?.severity ?? null,
      grade: counts?.grade ?? null,
      status,
      excluded: status === 'excluded',
      exclusionReason: exclusion?.reason ?? (reading?.otherSide ? 'other-side' : null),
      exclusionNote: exclusion?.note ?? null,
      mock: unit.mock,
      checkRole: roles.get(unit.cultivar) ?? null,
      withheld: withheld.has(unit.trial),
      review: seen ? reviewOf(seen) : null,
      reviewedBy: source?.reviewedBy ?? person?.author ?? null,
      modelSeverityPercent: model?.severity ?? null,
      personSeverityPercent: person?.severity ?? null,
      modelGrade: model?.grade ?? null,
      personGrade: person?.grade ?? null,
      modelVersion: model?.sha256 ? `sha256:${model.sha256.slice(0, 12)}` : null,
      lesionDiameterMm: diameters?.[place] ?? null,
      growthDiameterMm: growths?.[place] ?? null,
      infectionEfficiencyPercent: efficiencies?.[place] ?? null,
      caliperMm: seen?.diameterMm ?? null,
      lesionCount: source?.lesionCount ?? null,
      leafPixels: seen?.leafPixels ?? null,
      lesionPixels: source?.lesionPixels ?? null,
      leafMm2: mm2(seen?.leafPixels),
      lesionMm2: mm2(source?.lesionPixels),
      diagnosis: model?.diagnosis ?? null,
      confidence: rounded(model?.confidence, 4),
      uncertainty: rounded(model?.uncertainty, 2),
      flags: model?.flags?.join(';') || null,
      untracked: unfollowed.size > 0 && unfollowed.has(unitKey(slot)),
      experiment: experiment.name,
      inoculationDate: unit.date,
      readOn:
        source?.takenAt?.slice(0, 10) ??
        (seen && unit.date && dpi !== null ? daysLater(unit.date, dpi) : null),
      side: seen?.side?.toLowerCase() ?? null,
      image: source?.photo ?? null,
      position: source?.position ?? null,
      leafId: slot.leafId,
      observationId: seen?.id ?? null,
    };
    if (diseases.length === 0) return row;
    const shares = counts ? sharesOf(counts) : {};
    const figures = diseases.flatMap((disease) => {
      const share = shares[disease] ?? null;
      return [
        [SHARE_OF + disease, share],
        [STAGE_OF + disease, share ? stageOf(share) : null],
      ];
    });
    return Object.assign(row, Object.fromEntries(figures), { level: levelOfShares(shares) });
  });
}

/** `leaves` are the portion's own. A leaf without lesions has no row. */
export function lesionRowsOf({ ledger, slots }: Portion, leaves: LeafRow[]): LesionRow[] {
  const sites = sitesOf(ledger);
  return slots.flatMap(({ reading }, index) => {
    if (!reading || reading.assumed) return [];
    const { trial, cultivar, isolate, replicate, leaf, dpi, ...rest } = leaves[index] as LeafRow;
    const { status, excluded, mock, withheld, experiment, image, observationId } = rest;
    const { provenance, diameterMm, pixelsPerMm } = reading;
    return (provenance?.lesions ?? (diameterMm ? [null] : [])).map((lesion, at) => {
      const site = sites.get(reading)?.[at];
      const mm2 = lesion && areaInMm2(lesion.pixels, pixelsPerMm);
      return {
        trial,
        cultivar,
        isolate,
        replicate,
        leaf,
        dpi,
        lesion: at + 1,
        diameterMm: lesion ? rounded(mm2 && equivalentDiameter(mm2), 2) : diameterMm,
        areaMm2: rounded(mm2, 3),
        pixels: lesion?.pixels ?? null,
        x: lesion?.x ?? null,
        y: lesion?.y ?? null,
        disease: lesion?.disease ?? null,
        reaction: site?.reaction ?? null,
        reactionConfirmed: site?.confirmed ?? null,
        sporulation: site?.sporulation ?? null,
        limitedByMargin: lesion?.limitedByMargin ?? null,
        limitedByLesion: lesion?.limitedByLesion ?? null,
        status,
        excluded,
        mock,
        withheld,
        experiment,
        image,
        observationId,
      };
    });
  });
}
