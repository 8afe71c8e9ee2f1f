import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchScores } from './match.ts';

const DAYS = [3, 5, 7];
/** Few values, so that leaves are often alike. */
const leaves = fc.array(fc.array(fc.option(fc.nat(3)), { minLength: 3, maxLength: 3 }), {
  minLength: 1,
  maxLength: 6,
});
const form = fc.constantFrom('named', 'wide', 'long');

function scoresOf(courses, style, days = DAYS.length) {
  return courses.flatMap(([name, course], row) =>
    course.slice(0, days).map((severity, at) => ({
      row,
      leaf: { named: `${name}`, wide: `row ${row}`, long: null }[style],
      leafIsNamed: style === 'named',
      dpi: DAYS[at],
      severity,
      grade: null,
      diameterMm: null,
      exclusion: null,
    })),
  );
}

/** The slots of a replicate that has had these scores and no others. */
function slotsAfter(scores) {
  const { added } = matchScores(scores, []);
  const places = [...new Set(added.map(([, place]) => place))];
  return added.map(([{ dpi, severity }, place]) => ({
    unit: {},
    dpi,
    leafId: places.indexOf(place) + 1,
    leafName: place.name,
    label: place.name ?? `${places.indexOf(place) + 1}`,
    reading:
      severity === null ? undefined : { severity, grade: null, diameterMm: null, leafPixels: null },
  }));
}

const valuesOn = (dpi, some) =>
  some
    .filter((own) => own.dpi === dpi && own.severity != null)
    .map((own) => own.severity)
    .sort();

test('a table that is sent again with more days, in any order and form, doubles nothing', () => {
  const property = fc.property(
    leaves,
    form,
    form,
    fc.integer({ min: 1, max: 3 }),
    fc.nat(),
    (courses, first, second, days, turn) => {
      const named = courses.map((course, at) => [at + 1, course]);
      const turned = named.map((_, at) => named[(at + turn) % named.length]);
      const slots = slotsAfter(scoresOf(named, first, days));
      const scores = scoresOf(turned, second);
      const { added, refused } = matchScores(scores, slots);
      // Numbers that leafgrade gave to leaves without names need not be the table's.
      if (second === 'named' && first !== 'named' && refused.length) return;
      expect(refused).toEqual([]);
      const held = [
        ...slots.map(({ dpi, reading }) => ({ dpi, ...reading })),
        ...added.map(([score]) => score),
      ];
      for (const dpi of DAYS) expect(valuesOn(dpi, held)).toEqual(valuesOn(dpi, scores));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a changed value is never taken in', () => {
  const property = fc.property(leaves, form, fc.nat(), (courses, style, pick) => {
    const scores = scoresOf(
      courses.map((course, at) => [at + 1, course]),
      style,
    );
    const valued = scores.filter(({ severity }) => severity !== null);
    fc.pre(valued.length > 0);
    const changed = scores.map((score) =>
      score === valued[pick % valued.length] ? { ...score, severity: 99 } : score,
    );
    expect(matchScores(changed, slotsAfter(scores)).refused).not.toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
