export const REACTIONS = ['none', 'hr', 'spreading', 'sporulating'] as const;
export type Reaction = (typeof REACTIONS)[number];

export const MAX_DROPLETS = 8;
export const MAX_SPORULATION = 3;
/** A dead spot no wider than the droplet may be a resistant response. */
export const SPREADING_ABOVE_MM = 5;
/** Less than this is the noise of measuring one spot twice. */
export const GROWS_ABOVE_MM = 1.5;
const SPECK_BELOW_MM = 0.5;

/** A person's reading of the place where one droplet lay. */
export interface ScoredSite {
  reaction: Reaction;
  /** From 0 to 3. Null where nobody has scored it. */
  sporulation: number | null;
}

export interface Site extends ScoredSite {
  /** Null without a scale. */
  diameterMm: number | null;
  /** False while the reaction is only proposed. */
  confirmed: boolean;
}

/** From a site's diameter on one day, and on each day that its leaf was seen, in order. */
export function proposedReaction(diameterMm: number, course: readonly number[]): Reaction {
  if (diameterMm < SPECK_BELOW_MM) return 'none';
  const seen = course.filter((diameter) => diameter >= SPECK_BELOW_MM);
  const growth = (seen.at(-1) ?? 0) - (seen[0] ?? 0);
  return diameterMm > SPREADING_ABOVE_MM || growth > GROWS_ABOVE_MM ? 'spreading' : 'hr';
}

export function spreads({ reaction }: ScoredSite): boolean {
  return reaction === 'spreading' || reaction === 'sporulating';
}
