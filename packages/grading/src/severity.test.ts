import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  gradeOf,
  LATE_BLIGHT_LIMITS,
  labelText,
  parseLabel,
  protocolNamed,
  severityPercent,
} from './index.ts';

test.each([
  [0, 0],
  [0.1, 0],
  [0.101, 1],
  [10, 1],
  [10.001, 2],
  [25, 2],
  [50, 3],
  [67, 4],
  [67.001, 5],
  [100, 5],
])('severity %d is grade %d', (severity, grade) => {
  expect(gradeOf(severity, LATE_BLIGHT_LIMITS)).toBe(grade);
});

test.each([-1, 100.5, Number.NaN])('severity %d has no grade', (severity) => {
  expect(() => gradeOf(severity, LATE_BLIGHT_LIMITS)).toThrow(RangeError);
});

test('more lesion never lowers the grade', () => {
  const pixels = fc.nat(1_000_000);
  const grade = (lesion: number, leaf: number) =>
    gradeOf(severityPercent(lesion, leaf), LATE_BLIGHT_LIMITS);
  fc.assert(
    fc.property(pixels, pixels, pixels, (lesion, more, healthy) => {
      const leaf = lesion + more + healthy || 1;
      expect(grade(lesion + more, leaf)).toBeGreaterThanOrEqual(grade(lesion, leaf));
    }),
    { seed: 1 },
  );
});

test('only our own labels give a size', () => {
  const label = { sideMm: 22.5, code: 'A1B2', onSheet: 3 };
  expect(parseLabel(labelText(label))).toEqual(label);
  expect(parseLabel(labelText({ sideMm: 30 }))).toEqual({ sideMm: 30, code: null, onSheet: 1 });
  expect(parseLabel('Desiree 20MM')).toBeNull();
  expect(parseLabel('LEAFGRADE:0MM')).toBeNull();
});

test('an unknown protocol lists the known ones', () => {
  expect(protocolNamed(' Any-Leaf').name).toBe('any-leaf');
  expect(() => protocolNamed('banana')).toThrow(/potato-late-blight, /);
});
