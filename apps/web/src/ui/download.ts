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
  download(`${name}.csv`, `\uFEFF${Papa.unparse(rows, { escapeFormulae: true })}\r\n`);
}
