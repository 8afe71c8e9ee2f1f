import { posix } from 'node:path';
import { blockName, nameKey, UserError } from '#grading';
import type { LeafSide } from '../../generated/prisma/enums.ts';
import { parseDate } from '../dates.ts';
import { checkedDay, cleanText } from '../names.ts';
import type { NamedUnit } from '../replicates.ts';
import { dayOfFolders, foldersOf, placementOf } from './folder-path.ts';
import { type Hints, parseSide } from './hints.ts';
import { fieldsOf } from './name-pattern.ts';

/** What a photo's path and its upload say, before its label and its clock are known. */
export interface Naming {
  /** Empty where they name no replicate. `lack` then says why. */
  units: NamedUnit[];
  lack: string;
  isolate: string | null;
  date: string | null;
  dpi: number | null;
  side: LeafSide | null;
  folders: string[];
}

export function blockOf(typed: string): string {
  return blockName(typed) ?? cleanText(typed, 'replicate');
}

function agreed<Value extends string | number>(
  what: string,
  given: Value | undefined,
  named: Value | null | undefined,
): Value | null {
  if (given !== undefined && named != null && nameKey(String(given)) !== nameKey(String(named)))
    throw new UserError(
      `Its name says ${what} ${named}, but ${what} ${given} was given for the upload.`,
    );
  return given ?? named ?? null;
}

function namedParts(path: string, { cultivar, replicate = [], pattern }: Hints) {
  if (cultivar)
    return {
      units: cultivar.map((name, at) => ({ cultivar: name, block: blockOf(replicate[at] ?? '') })),
    };
  if (!pattern) return { units: [placementOf(path)] };
  const fields = fieldsOf(path, pattern);
  if (fields.date) parseDate(fields.date);
  const side = fields.side === undefined ? undefined : parseSide(fields.side);
  if (side === null)
    throw new UserError(`"${fields.side}" in ${posix.basename(path)} is not a side of a leaf.`);
  return {
    ...fields,
    side,
    dpi: fields.day ? Number(fields.day) : undefined,
    units: [
      {
        cultivar: cleanText(fields.cultivar ?? '', 'cultivar name'),
        block: blockOf(fields.replicate ?? ''),
      },
    ],
  };
}

/** A sheet outranks a pattern, and a pattern the folders. Throws where they contradict the upload. */
export function namingOf(path: string, hints: Hints): Naming {
  let parts: Partial<Omit<Naming, 'units'>> & Pick<Naming, 'units'>;
  try {
    parts = namedParts(path, hints);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    parts = { units: [], lack: error.message };
  }
  const isolate = agreed('isolate', hints.isolate, parts.isolate);
  const date = agreed('date', hints.date, parts.date);
  const dpi = agreed('day', hints.dpi, parts.dpi ?? dayOfFolders(path));
  return {
    isolate,
    date,
    dpi: dpi === null ? null : checkedDay(dpi),
    side: agreed('side', hints.side, parts.side),
    units: parts.units.map((unit) => ({ ...unit, isolate, date })),
    lack: parts.lack ?? '',
    folders: foldersOf(path),
  };
}
