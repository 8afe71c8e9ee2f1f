export { type Agreement, agreement, type Rating, weightedKappa } from './agreement.ts';
export { analyze, compareCultivars } from './analyze.ts';
export { groupBy, mean, median, sum } from './collections.ts';
export { judgeBatches } from './data/controls.ts';
export { type Point, type ProgressAreas, progressAreas } from './data/time-course.ts';
export * from './input.ts';
export { info, type Note, type NoteCode, warning } from './notes.ts';
export {
  detectableDifference,
  differenceBetween,
  type Plan,
  power,
  replicatesNeeded,
} from './power.ts';
export { progressCurves } from './progress.ts';
export { describeMethods } from './report/methods.ts';
export { type Reproduction, reproduceInR } from './report/reproduce.ts';
export type * from './result.ts';
export { TRANSFORMS } from './transforms.ts';
export { list } from './wording.ts';
