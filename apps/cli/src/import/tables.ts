import { basename } from 'node:path';
import { counted, UserError } from '#grading';
import { list } from '#statistics';
import { type ImportReport, problemText, roleName } from '#tables';
import { readBytes } from '../analyze-table.ts';
import { printable } from '../grade/progress.ts';
import { COLUMN_HINT } from '../options.ts';
import type { Client } from '../server/connect.ts';
import type { ImportFlags } from './command.ts';

/** Without a preview, more would bury the first ones. */
const PROBLEMS_SHOWN = 20;

async function sendTable(
  client: Client,
  experimentId: string | null,
  file: string,
  flags: ImportFlags,
): Promise<ImportReport> {
  const { experiment, protocol, sheet, unit, isolate, date, dpi, preview, column = [] } = flags;
  const given = { experimentId, experiment, protocol, sheet, unit, isolate, date, dpi, preview };
  const query = new URLSearchParams({ name: basename(file) });
  for (const [name, value] of Object.entries(given)) if (value) query.set(name, String(value));
  for (const setting of column) query.append('column', setting);
  const body = (await readBytes(file)) as BodyInit;
  const response = await client
    .send(`/files/scores?${query}`, { method: 'PUT', body })
    .catch((error) => {
      throw error instanceof UserError
        ? new UserError(printable(`${file}: ${error.message}`))
        : error;
    });
  return response.json() as Promise<ImportReport>;
}

function faultsOf(
  { obstacle, problems, problemCount, outline }: ImportReport,
  all?: boolean,
): string[] {
  if (obstacle)
    return [obstacle.lacksColumns ? `${obstacle.message} ${COLUMN_HINT}` : obstacle.message];
  if (problemCount === 0) return [];
  const lines = problems.slice(0, all ? undefined : PROBLEMS_SHOWN).map(problemText);
  const rest = problemCount - lines.length;
  if (rest) lines.push(`and ${rest} more.${all ? '' : ' --preview lists them.'}`);
  const place = outline.sheet ? ` of the sheet "${outline.sheet}"` : '';
  return [
    `${counted(problemCount, 'cell')}${place} cannot be imported:`,
    ...lines.map((line) => `  ${line}`),
  ];
}

function summaryOf(report: ImportReport): string {
  const { added, repeated, blank, ranges, cultivars, replicates, days } = report;
  const onDays = days.length ? `, day ${list(days)}` : '';
  return [
    `${counted(added, 'score')} (${list(ranges)}; ${counted(cultivars, 'cultivar')}, ${counted(replicates, 'replicate')}${onDays})`,
    repeated && `${repeated.toLocaleString('en')} already there`,
    blank && `${blank.toLocaleString('en')} blank`,
  ]
    .filter(Boolean)
    .join('; ');
}

function readingOf({ outline, batches }: ImportReport): string[] {
  return [
    ...outline.columns.map(({ letter, header, role, holds }) => {
      return `  column ${letter} "${header}": ${holds ? `scores of ${holds}` : role ? roleName(role) : 'not used'}`;
    }),
    ...batches.map(({ batch, isolate, isNew }) => {
      return `  ${isNew ? 'new batch' : 'batch'}: ${batch ?? 'undated'}, ${isolate ?? 'no isolate'}`;
    }),
  ];
}

/** Previews every table, and throws if any has a fault, so that none is stored. */
export async function checkTables(
  client: Client,
  experimentId: string | null,
  files: string[],
  flags: ImportFlags,
): Promise<void> {
  const faults: string[] = [];
  for (const file of files) {
    const report = await sendTable(client, experimentId, file, { ...flags, preview: true });
    for (const warning of report.warnings)
      console.error(printable(`leafgrade: ${file}: ${warning}`));
    const [first, ...rest] = faultsOf(report, flags.preview);
    if (first) faults.push(`${file}: ${first}`, ...rest);
    if (!flags.preview) continue;
    const head = first ? `${file}:` : `${file}: would add ${summaryOf(report)}.`;
    for (const line of [head, ...readingOf(report)]) console.log(printable(line));
  }
  if (faults.length)
    throw new UserError([...faults, 'Nothing was stored.'].map(printable).join('\n'));
}

export async function importTables(
  client: Client,
  experimentId: string,
  files: string[],
  flags: ImportFlags,
): Promise<void> {
  for (const file of files) {
    const report = await sendTable(client, experimentId, file, flags);
    console.log(printable(`${file}: added ${summaryOf(report)}.`));
  }
}
