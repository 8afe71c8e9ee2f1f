import { coversDay } from '#grading';
import { groupBy } from '#statistics';
import {
  type Detail,
  type Ledger,
  ledgerOf,
  type Reading,
  type Unit,
  unitsOf,
} from '../../analysis/ledger.ts';
import type { Ruling } from '../../analysis/rulings.ts';
import { unitKey } from '../../analysis/study.ts';
import { chunksOf, rowsOf } from '../../db/bulk.ts';
import type { Transaction } from '../../db/database.ts';
import { Prisma } from '../../generated/prisma/client.ts';
import { today } from '../dates.ts';
import type { Trial } from '../editing.ts';
import { scheduleOf } from '../monitor/schedule.ts';

/** A leaf on a day on which it was read, or should have been. */
export interface Slot {
  unit: Unit;
  dpi: number | null;
  /** Null for a planned leaf that has never been seen. */
  leafId: number | null;
  /** What a table called it. */
  leafName?: string | null;
  /** Its name, or else a number. */
  label: string;
  /** Orders slots, whatever arrives later. */
  key: number[];
  reading?: Reading;
  /** Why nobody was to read it. */
  ruling?: Ruling;
}

/** Some whole replicates. */
export interface Portion {
  ledger: Ledger;
  slots: Slot[];
}

type Unlabelled = Omit<Slot, 'label' | 'key'>;

interface Blank {
  replicateId: number;
  leafId: number;
  leafName: string | null;
  dpi: number | null;
}

/** Above every id. */
const LAST = 2 ** 31;
const USUAL_PORTION = 1800;

export function compareKeys(a: number[], b: number[]): number {
  const at = a.findIndex((part, index) => part !== b[index]);
  return (a[at] ?? 0) - (b[at] ?? 0);
}

function blanksOf(db: Transaction, replicateIds: number[]): Promise<Blank[]> {
  return rowsOf(
    db,
    Prisma.sql`
    SELECT DISTINCT l."replicateId", o."leafId", l.name AS "leafName", o.dpi
    FROM "Leaf" l JOIN "Observation" o ON o."leafId" = l.id
    WHERE l."replicateId" = ANY(${replicateIds}::int[]) AND o."currentGradeId" IS NULL
      AND (SELECT state FROM "ScoreImport" WHERE id = o."importId") = 'DONE'`,
  );
}

/** Adds what the plan or a table of scores leads one to expect, and the ledger lacks. */
function withGaps(ledger: Ledger, blanks: Blank[]): Unlabelled[] {
  const { readings, units, rulings } = ledger;
  const byUnit = new Map<number, Unlabelled[]>(units.map(({ id }) => [id, []]));
  const filled = new Set<string>();
  const add = (slot: Unlabelled) => {
    if (slot.leafId !== null) filled.add(`${slot.leafId} ${slot.dpi}`);
    byUnit.get(slot.unit.id)?.push(slot);
  };
  const isFree = (leafId: number | null, dpi: number | null) => !filled.has(`${leafId} ${dpi}`);
  for (const reading of readings) {
    const { unit, dpi, leafId, provenance } = reading;
    add({ unit, dpi, leafId, leafName: provenance?.leafName, reading });
  }
  const unitOf = new Map(units.map((unit) => [unit.id, unit]));
  for (const { replicateId, ...blank } of blanks) {
    const unit = unitOf.get(replicateId);
    if (unit && isFree(blank.leafId, blank.dpi)) add({ ...blank, unit });
  }
  const rulingsOf = groupBy(rulings, ({ leafId }) => leafId);
  for (const { unit, dpi, found, expected } of scheduleOf(ledger, [], today())) {
    const own = byUnit.get(unit.id) ?? [];
    const lacking =
      expected - found - own.filter((slot) => slot.dpi === dpi && !slot.reading).length;
    for (const leafId of ledger.leavesOut(unit.id, dpi).filter((id) => isFree(id, dpi)))
      add({ unit, dpi, leafId, ruling: rulingsOf.get(leafId)?.findLast((r) => coversDay(r, dpi)) });
    const unread = [...new Set(own.map(({ leafId }) => leafId))].filter(
      (leafId) => leafId !== null && isFree(leafId, dpi),
    );
    for (let at = 0; at < lacking; at++) add({ unit, dpi, leafId: unread[at] ?? null });
  }
  return [...byUnit.values()].flat();
}

/** Leaves without a name are numbered in the order in which they were first seen. */
function labelled(slots: Unlabelled[], firstReplicateId: number): Slot[] {
  const unseenOn = new Map<number | null, number>();
  const placed = slots.map((slot) => {
    const unseen = unseenOn.get(slot.dpi) ?? 0;
    if (slot.leafId === null) unseenOn.set(slot.dpi, unseen + 1);
    return { slot, place: slot.leafId ?? LAST + unseen };
  });
  const labels = new Map<number, string>();
  const taken = new Set<string>();
  for (const { slot, place } of placed.sort((a, b) => a.place - b.place)) {
    // Merged replicates may each have a leaf of one name.
    if (!slot.leafName || labels.has(place) || taken.has(slot.leafName)) continue;
    labels.set(place, slot.leafName);
    taken.add(slot.leafName);
  }
  let number = 0;
  return placed.map(({ slot, place }) => {
    while (!labels.has(place)) if (!taken.has(String(++number))) labels.set(place, String(number));
    const key = [firstReplicateId, slot.dpi ?? -1, place, slot.reading?.id ?? LAST];
    return Object.assign(slot, { label: labels.get(place) ?? '', key });
  });
}

export interface Selection {
  units?: Unit[];
  /** The first part of a slot's key. */
  from?: number;
  /** Roughly. */
  slotsAtOnce?: number;
  detail?: Detail;
}

/** An experiment's slots in order, a few replicates at a time. The caller may see it. */
export async function* portionsOf(
  db: Transaction,
  experiment: Trial,
  { units, from = 0, slotsAtOnce = USUAL_PORTION, detail = 'provenance' }: Selection = {},
): AsyncGenerator<Portion> {
  const byId = (units ?? (await unitsOf(db, experiment.id))).toSorted((a, b) => a.id - b.id);
  const twins = [...groupBy(byId, (unit) => unitKey({ unit })).values()]
    .map((same) => same.map(({ id }) => id))
    .filter(([first = 0]) => first >= from);
  const { plan, protocol } = experiment;
  const slotsEach = plan ? plan.leaves * plan.days.length : protocol.assay.leaves;
  for (const chunk of chunksOf(twins, Math.ceil(slotsAtOnce / slotsEach))) {
    const ledger = await ledgerOf(db, experiment, chunk.flat(), detail);
    const firstOf = new Map(chunk.flatMap((ids) => ids.map((id) => [id, ids[0] ?? id])));
    const all = withGaps(ledger, await blanksOf(db, chunk.flat()));
    const slots = [...groupBy(all, ({ unit }) => firstOf.get(unit.id) ?? 0)]
      .flatMap(([first, own]) => labelled(own, first))
      .sort((a, b) => compareKeys(a.key, b.key));
    yield { ledger, slots };
  }
}
