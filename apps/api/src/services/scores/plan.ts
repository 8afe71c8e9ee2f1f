import { setImmediate } from 'node:timers/promises';
import { nameKey } from '#grading';
import { groupBy } from '#statistics';
import { batchLabel } from '#tables';
import { UNDATED, type Unit, unitsOf } from '../../analysis/ledger.ts';
import { chunksOf } from '../../db/bulk.ts';
import type { Transaction } from '../../db/database.ts';
import { knownCultivars } from '../cultivars.ts';
import type { Trial } from '../editing.ts';
import { portionsOf, type Slot } from '../rows/slots.ts';
import { type Matched, matchScores } from './match.ts';
import { hasValue, type Score } from './read.ts';

type Named = Pick<Score, 'batch' | 'date' | 'isolate' | 'cultivar' | 'block'>;

/** One replicate's part of an import. */
export interface ReplicatePlan extends Matched, Named {
  /** Null where it is new. */
  replicateId: number | null;
  inoculationId: number | null;
}

export interface ImportPlan {
  replicates: ReplicatePlan[];
  /** The scores are in the experiment already, with or without a batch, isolate or day. */
  isCopy: boolean;
}

const keyOf = (...names: (string | null)[]) => names.map((name) => nameKey(name ?? '')).join('\0');
const inoculationKey = ({ batch, isolate }: Named) => keyOf(batch, isolate);
const plotKey = ({ cultivar, block }: Pick<Named, 'cultivar' | 'block'>) => keyOf(cultivar, block);
const replicateKey = (named: Named) => `${inoculationKey(named)}\0${plotKey(named)}`;

function namesOf(unit: Unit): Named {
  return { ...unit, batch: batchLabel(unit.trial === UNDATED ? null : unit.trial, unit.date) };
}

/** Fewer readings, or fewer different values, could agree by chance. */
const COPY = { readings: 6, values: 4, share: 0.95 };

/** Whether what would be added equals readings that differ only in what one side leaves blank. */
function looksCopied(replicates: ReplicatePlan[], slots: Slot[]): boolean {
  const valuesOf = (own: Pick<Score, 'severity' | 'grade' | 'diameterMm'>[]) =>
    own.map(({ severity, grade, diameterMm }) => severity ?? grade ?? diameterMm).sort();
  const mayBe = <Part>(a: Part | null, b: Part | null) =>
    a === null || b === null || nameKey(`${a}`) === nameKey(`${b}`);
  const readings = slots.flatMap(({ reading }) => reading ?? []);
  const trays = [...groupBy(readings, ({ unit, dpi }) => `${unit.id} ${dpi}`).values()].flatMap(
    (own) =>
      own[0] ? { ...namesOf(own[0].unit), dpi: own[0].dpi, values: valuesOf(own).join() } : [],
  );
  const traysOf = groupBy(trays, plotKey);
  const copied: unknown[] = [];
  let compared = 0;
  for (const replicate of replicates) {
    const added = replicate.added.map(([score]) => score).filter(hasValue);
    for (const [dpi, own] of groupBy(added, (score) => score.dpi)) {
      const rivals = (traysOf.get(plotKey(replicate)) ?? []).filter(
        (tray) =>
          mayBe(tray.batch, replicate.batch) &&
          mayBe(tray.isolate, replicate.isolate) &&
          mayBe(tray.dpi, dpi),
      );
      if (rivals.length) compared += own.length;
      if (rivals.some(({ values }) => values === valuesOf(own).join()))
        copied.push(...valuesOf(own));
    }
  }
  const enough = copied.length >= COPY.readings && new Set(copied).size >= COPY.values;
  return enough && copied.length >= COPY.share * compared;
}

/** Works out what an import would do, and changes nothing. The experiment is null if it is new. */
export async function planImport(
  db: Transaction,
  experiment: Trial | null,
  experimentName: string,
  scores: Score[],
): Promise<ImportPlan> {
  const known = await knownCultivars(db, [...new Set(scores.map(({ cultivar }) => cultivar))]);
  const units = experiment ? (await unitsOf(db, experiment.id)).sort((a, b) => b.id - a.id) : [];
  // The oldest comes last, and so is kept.
  const unitOf = new Map(units.map((unit) => [replicateKey(namesOf(unit)), unit]));
  const inoculations = new Map(units.map((unit) => [inoculationKey(namesOf(unit)), unit]));
  const batches = new Map(units.map((unit) => [keyOf(namesOf(unit).batch), unit]));
  // An export gives a batch that has no name the experiment's.
  const noBatch = [UNDATED, experimentName].map(nameKey).filter((key) => !batches.has(key));

  const spelled = groupBy(scores, (s) => `${s.batch}\0${s.isolate}\0${s.cultivar}\0${s.block}`);
  const groups = [...spelled.values()].map((own) => {
    const [{ batch: label, date, isolate, cultivar: typed, block }] = own as [Score];
    const batch = noBatch.includes(keyOf(label)) ? null : label;
    const cultivar = known.get(nameKey(typed))?.name ?? typed;
    return { own, named: { batch, date, isolate, cultivar, block } };
  });

  const plots = new Set(groups.map(({ named }) => plotKey(named)));
  const slots: Slot[] = [];
  const nearby = units.filter((unit) => plots.has(plotKey(unit)));
  if (experiment) {
    for await (const portion of portionsOf(db, experiment, { units: nearby }))
      for (const slot of portion.slots) slots.push(slot);
  }
  const keys = new Map(nearby.map((unit) => [unit.id, replicateKey(namesOf(unit))]));
  const slotsOf = groupBy(slots, ({ unit }) => keys.get(unit.id));

  const replicates: ReplicatePlan[] = [];
  for (const chunk of chunksOf([...groupBy(groups, ({ named }) => replicateKey(named))], 200)) {
    for (const [key, same] of chunk) {
      const [{ named }] = same as [(typeof groups)[number]];
      const fellow = batches.get(keyOf(named.batch));
      replicates.push({
        ...named,
        // A batch keeps the spelling that it has.
        ...(fellow && named.batch && { batch: fellow.trial, date: fellow.date }),
        ...matchScores(
          same.flatMap(({ own }) => own),
          slotsOf.get(key) ?? [],
        ),
        replicateId: unitOf.get(key)?.id ?? null,
        inoculationId: inoculations.get(inoculationKey(named))?.inoculationId ?? null,
      });
    }
    // Other requests get a turn.
    await setImmediate();
  }
  return { replicates, isCopy: slots.length > 0 && looksCopied(replicates, slots) };
}
