export type { Problem } from './cells.ts';
export { ROLES, type Role } from './headers.ts';
export type { TableOptions } from './layout.ts';
export { cultivarsOf, type ListedCultivar, photosOf } from './lists.ts';
export type { TableRow } from './rows.ts';
export { LIMITS, type Sheet } from './sheet.ts';
export * from './table.ts';
