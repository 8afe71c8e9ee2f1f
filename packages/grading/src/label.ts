/** What a printed label's QR code says. */
export interface Label {
  /** The length of the code's own side, without the white border. */
  sideMm: number;
  /** Names a replicate. A label without one only gives the scale. */
  code: string | null;
  /** How many labels were printed on its tray sheet, so that a missed one is noticed. */
  onSheet: number;
}

/** Capitals and digits only, which a QR code holds in the fewest and so the largest squares. */
export function labelText({
  sideMm,
  code,
  onSheet = 1,
}: Pick<Label, 'sideMm'> & Partial<Label>): string {
  return ['LEAFGRADE', `${sideMm}MM`, code, onSheet > 1 && onSheet].filter(Boolean).join(':');
}

export function parseLabel(text: string): Label | null {
  const [, side, code = null, onSheet = 1] =
    /^LEAFGRADE:(\d+(?:\.\d+)?)MM(?::([0-9A-Z]+)(?::(\d+))?)?$/.exec(text) ?? [];
  return Number(side) ? { sideMm: Number(side), code, onSheet: Number(onSheet) } : null;
}
