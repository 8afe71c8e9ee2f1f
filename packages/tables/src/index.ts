export type { Problem } from './cells.ts';
export { MISREAD_BY_SPREADSHEETS } from './escape.ts';
export { ROLES, type Role } from './headers.ts';
export type { TableOptions } from './layout.ts';
export { cultivarsOf, type ListedCultivar, photosOf } from './lists.ts';
export { batchLabel, type TableRow } from './rows.ts';
export { columnLetter, LIMITS, type Sheet } from './sheet.ts';
export * from './table.ts';
