export const EXCLUSION_REASONS = {
  rot: 'Rot',
  senescence: 'Senescence',
  'missed-droplet': 'Missed droplet',
  uninoculated: 'Not inoculated',
  damaged: 'Damaged',
  'poor-photo': 'Poor photo',
  /** Leaving these out would flatter the most susceptible cultivars, so they count as 100%. */
  'fully-blighted': 'Thrown out, fully blighted',
  other: 'Other',
} as const;

export type ExclusionReason = keyof typeof EXCLUSION_REASONS;

/** A null day leaves that end open. */
export interface DaySpan {
  fromDpi: number | null;
  toDpi: number | null;
}

export function coversDay({ fromDpi, toDpi }: DaySpan, dpi: number | null): boolean {
  return dpi === null || (dpi >= (fromDpi ?? dpi) && dpi <= (toDpi ?? dpi));
}

export function spanText({ fromDpi, toDpi }: DaySpan): string {
  if (fromDpi === null) return toDpi === null ? 'on all days' : `up to day ${toDpi}`;
  if (toDpi === null) return `from day ${fromDpi} on`;
  return fromDpi === toDpi ? `on day ${toDpi}` : `from day ${fromDpi} to day ${toDpi}`;
}
