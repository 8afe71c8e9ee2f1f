import Papa from 'papaparse';

export type TableRow = Record<string, string | number | null | undefined>;

export function download(name: string, content: BlobPart): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** With a byte order mark, without which Excel garbles accents. */
export function downloadCsv(name: string, rows: TableRow[]): void {
  const plain = (value: TableRow[string]) =>
    typeof value === 'number' ? Number(value.toPrecision(6)) : value;
  const tidy = rows.map((row) =>
    Object.fromEntries(Object.entries(row).map(([column, value]) => [column, plain(value)])),
  );
  download(`${name}.csv`, `\uFEFF${Papa.unparse(tidy, { escapeFormulae: true })}\r\n`);
}
