import { z } from 'zod';
import { UserError } from '#grading';
import { LeafSide } from '../../generated/prisma/enums.ts';
import { parseDate } from '../dates.ts';
import { checkedDay, cleanText } from '../names.ts';
import { parseLayout } from './divide.ts';
import { parsePattern } from './name-pattern.ts';

/** What an upload says of a photo, besides its path. */
export interface Hints {
  isolate?: string;
  date?: string;
  dpi?: number;
  side?: LeafSide;
  pattern?: string;
  /** From a sheet: one of each for every replicate in the photo, in reading order. */
  cultivar?: string[];
  replicate?: string[];
  layout?: string;
  /** The phone's clock, since a browser's camera often leaves the time out of the file. */
  takenAt?: string;
}

/** What a person has settled about a photo. It outranks hints and labels. */
export interface Choice {
  replicateIds?: number[];
  layout?: string;
  dpi?: number;
  side?: LeafSide;
  /** It shows further leaves of its replicate, whatever the other photos suggest. */
  adds?: boolean;
  /** The photo that it is a retake of. */
  replaces?: number;
}

export function parseSide(text: string): LeafSide | null {
  if (/^(upper(side)?|top|adaxial)$/i.test(text)) return LeafSide.UPPER;
  return /^(under(side)?|lower|bottom|abaxial)$/i.test(text) ? LeafSide.UNDER : null;
}

function sideOf(text: string): LeafSide {
  const side = parseSide(text);
  if (!side) throw new UserError(`"${text}" is not a side of a leaf. Give upper or under.`);
  return side;
}

const checked = (check: (text: string) => unknown) => (text: string) => {
  check(text);
  return text;
};
const once = <Value>(read: (text: string) => Value) =>
  z
    .string()
    .trim()
    .optional()
    .transform((text) => (text ? read(text) : undefined));
const several = (what: string) =>
  z
    .union([z.string(), z.string().array().max(100)])
    .optional()
    .transform((names) =>
      names ? [names].flat().map((name) => cleanText(name, what)) : undefined,
    );

const HintsSchema = z.object({
  isolate: once((name) => cleanText(name, 'isolate name')),
  date: once(checked(parseDate)),
  dpi: once((text) => checkedDay(Number(text))),
  side: once(sideOf),
  pattern: once(checked(parsePattern)),
  cultivar: several('cultivar name'),
  replicate: several('replicate'),
  layout: once(checked((layout) => parseLayout(layout, 1))),
  takenAt: z.iso.datetime({ local: true }).optional(),
});

/** From the parameters of a URL. Those that are empty count as not given. */
export function parseHints(parameters: unknown): Hints {
  const { data, error } = HintsSchema.safeParse(parameters);
  if (error)
    throw new UserError(
      `"${String(error.issues[0]?.path[0])}" is given twice, or in the wrong form.`,
    );
  if (data.cultivar?.length !== data.replicate?.length)
    throw new UserError('Give one replicate for each cultivar.');
  return JSON.parse(JSON.stringify(data));
}
