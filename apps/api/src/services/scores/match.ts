import { blockName, nameKey } from '#grading';
import { groupBy } from '#statistics';
import { isCounted } from '../../analysis/rulings.ts';
import type { Slot } from '../rows/slots.ts';
import { hasValue, isBlank, type Score } from './read.ts';

/** A leaf that is there, or one to make. Scores of one leaf share the object. */
export interface LeafPlace {
  id: number | null;
  name: string | null;
}

/** What becomes of each score of a replicate. */
export interface Matched {
  added: [Score, LeafPlace][];
  repeated: [Score, Slot][];
  refused: [Score, reason: string][];
}

/** Keeps the matching of leaves without names quick. */
const MAX_LEAVES = 1000;

const leafKey = (name: string) => nameKey(blockName(name) ?? name);
const same = (a: number | null | undefined, b: number) => a != null && Math.abs(a - b) < 1e-9;

function agrees(score: Score, { reading, ruling }: Slot): boolean {
  if (score.exclusion && (reading ? isCounted(reading) : !ruling)) return false;
  if (!hasValue(score)) return true;
  if (!reading) return false;
  const { severity, grade, diameterMm } = score;
  // A leaf that was thrown out since still has the value that it was given.
  const values = [reading, reading.assumed ? null : reading.provenance?.person];
  if (severity !== null && !values.some((own) => same(own?.severity, severity))) return false;
  if (grade !== null && !values.some((own) => own?.grade === grade)) return false;
  const fromPhoto = reading.leafPixels !== null && (severity ?? grade) !== null;
  return diameterMm === null || fromPhoto || same(reading.diameterMm, diameterMm);
}

function heldText({ reading }: Slot): string {
  const { severity, grade, diameterMm, provenance } = reading ?? {};
  const area = severity != null ? `${severity}%` : grade != null && `grade ${grade}`;
  const held = [area, diameterMm != null && `${diameterMm} mm`].filter(Boolean).join(' and ');
  return `${held || 'an exclusion'}${provenance?.photo ? `, from ${provenance.photo}` : ''}`;
}

/** One score for each leaf and day. Of two, one without a value gives way. */
function coursesOf(scores: Score[], refused: Matched['refused']): Score[][] {
  return [...groupBy(scores, (score) => score.leaf ?? score).values()].map((course) =>
    [...groupBy(course, ({ dpi }) => dpi).values()].flatMap((day) => {
      const [first = day[0], ...others] = day.filter(hasValue);
      for (const score of others)
        refused.push([
          score,
          `row ${first?.row} scores leaf ${score.leaf} of this replicate on the same day. Remove one of them or, if they are different leaves, take no column for the leaf`,
        ]);
      return first ?? [];
    }),
  );
}

/**
 * Sets a table's scores of one replicate against the slots that it has. Leaves are matched by name
 * or, without names, by their values. Nothing is added beside a reading that it may stand for.
 */
export function matchScores(scores: Score[], slots: Slot[]): Matched {
  const matched: Matched = { added: [], repeated: [], refused: [] };
  const crowd = [...groupBy(scores, ({ dpi }) => dpi).values()].find((d) => d.length > MAX_LEAVES);
  if (crowd?.[0]) {
    matched.refused.push([crowd[0], `its replicate has over ${MAX_LEAVES} leaves on one day`]);
    return matched;
  }
  const leaves = groupBy(slots, ({ label }) => leafKey(label));
  const free = new Map(
    [...groupBy(slots, ({ dpi }) => dpi)].map(([dpi, day]) => [dpi, new Set(day)]),
  );
  const isFree = (slot: Slot) => free.get(slot.dpi)?.has(slot);
  const take = (slot: Slot) => free.get(slot.dpi)?.delete(slot);
  const rivalsOf = ({ dpi, leafIsNamed }: Score) =>
    [...(free.get(dpi) ?? [])].filter(({ leafName }) => !(leafIsNamed && leafName));
  const doubtful: [Score, LeafPlace][] = [];

  function settle(course: Score[], leaf: Slot[] = [], byName = false): void {
    const [{ leaf: name, leafIsNamed }] = course as [Score];
    const place = { id: leaf[0]?.leafId ?? null, name: leafIsNamed ? name : null };
    for (const score of course) {
      const there = leaf.filter(({ dpi }) => dpi === score.dpi);
      const [equal, held] = [there.find((s) => agrees(score, s)), there.find((s) => s.reading)];
      // A number that leafgrade gave a leaf need not be the table's, unless their values agree.
      const isSure = byName && there.some(({ leafName, unit }) => leafName || unit.planned);
      if (isSure || !held || !isBlank(score)) there.forEach(take);
      if (equal) matched.repeated.push([score, equal]);
      else if (held) matched.refused.push([score, `this leaf has ${heldText(held)} already`]);
      else (isSure ? matched.added : doubtful).push([score, place]);
    }
  }

  /** The leaf that has the most of the course's values, and contradicts none. */
  function likeliest(course: Score[], atLeast: number): Slot[] | undefined {
    let [best, most] = [undefined as Slot[] | undefined, atLeast - 1];
    const onDay = new Map(course.map((score) => [score.dpi, score]));
    for (const key of new Set(course.flatMap(rivalsOf).map(({ label }) => leafKey(label)))) {
      const shared = (leaves.get(key) ?? []).flatMap((slot) => {
        const score = onDay.get(slot.dpi);
        return score ? [{ slot, equal: hasValue(score) && agrees(score, slot) }] : [];
      });
      const fits = shared.every(({ slot, equal }) => isFree(slot) && (equal || !slot.reading));
      const count = shared.filter(({ equal }) => equal).length;
      if (fits && count > most) [best, most] = [leaves.get(key), count];
    }
    return best;
  }

  const courses = coursesOf(scores, matched.refused);
  const settled =
    (byName: boolean, find: (course: Score[]) => Slot[] | undefined) => (course: Score[]) => {
      const leaf = find(course);
      if (leaf) settle(course, leaf, byName);
      return leaf;
    };
  const steps = [
    settled(true, ([first]) =>
      first?.leafIsNamed ? leaves.get(leafKey(first.leaf ?? '')) : undefined,
    ),
    settled(false, (course) => likeliest(course, 1)),
    settled(false, (course) => likeliest(course, 0)),
  ];
  const strangers = steps.reduce((left, step) => left.filter((course) => !step(course)), courses);
  // A plot that is scored as a whole is the same plot on later days.
  const [only] =
    courses.length === 1 && leaves.size === 1 && !scores[0]?.leafIsNamed ? leaves.values() : [];
  for (const course of strangers) settle(course, only);

  const isUnmatched = ([score]: [Score, LeafPlace]) => {
    const equal = rivalsOf(score).find((slot) => agrees(score, slot));
    if (equal && take(equal)) matched.repeated.push([score, equal]);
    return !equal;
  };
  const unmatched = doubtful.filter(([score]) => !isBlank(score)).filter(isUnmatched);
  for (const [score, place] of unmatched) {
    const rival = rivalsOf(score).find(({ reading }) => reading);
    if (!rival) matched.added.push([score, place]);
    else
      matched.refused.push([
        score,
        `its replicate has other readings for this day already, such as ${heldText(rival)}, and this may be one of those leaves`,
      ]);
  }
  // Last, since a blank agrees with anything.
  for (const blank of doubtful)
    if (isBlank(blank[0]) && isUnmatched(blank)) matched.added.push(blank);
  return matched;
}
