export { type Problem, problemText } from './cells.ts';
export { MISREAD_BY_SPREADSHEETS } from './escape.ts';
export { parseColumns, ROLES, type Role, roleName } from './headers.ts';
export type { ImportReport } from './import-report.ts';
export {
  MissingColumns,
  type Outline,
  outlineOf,
  type ScoreUnit,
  type TableOptions,
  UNITS,
} from './layout.ts';
export { cultivarsOf, type ListedCultivar, photosOf } from './lists.ts';
export { batchLabel, type TableRow } from './rows.ts';
export { columnLetter, LIMITS, type Sheet } from './sheet.ts';
export * from './table.ts';
