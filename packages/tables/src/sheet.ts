export type Cell = string | number | null;

/** Rows keep their place, empty ones included, so that messages can give their numbers. */
export interface Sheet {
  /** Null for a text file. */
  name: string | null;
  rows: Cell[][];
  /** The cells that a workbook holds as dates, as they are spelt in `rows`. */
  dates?: Set<Cell>;
}

export const LIMITS = {
  fileBytes: 50 * 2 ** 20,
  /** A list of cultivars or photos, which the server reads as it answers. */
  listBytes: 2 * 2 ** 20,
  unpackedBytes: 200 * 2 ** 20,
  readings: 1_000_000,
  /** Those of one import, which are published in one transaction. */
  importedReadings: 200_000,
  /** The header must be among the first rows of its sheet. */
  headerRow: 50,
} as const;

export function textOf(cell: Cell | undefined): string {
  return String(cell ?? '').trim();
}

/** A, B, … Z, AA, as a spreadsheet shows them. */
export function columnLetter(index: number): string {
  const letter = String.fromCharCode(65 + (index % 26));
  return index < 26 ? letter : columnLetter(Math.floor(index / 26) - 1) + letter;
}
