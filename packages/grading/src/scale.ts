export const SCALE_SOURCES = ['ruler', 'label', 'scanner'] as const;
export type ScaleSource = (typeof SCALE_SOURCES)[number];

export interface Scale {
  pixelsPerMm: number;
  source: ScaleSource;
}

export function areaInMm2(pixels: number, pixelsPerMm: number | null | undefined): number | null {
  return pixelsPerMm ? pixels / pixelsPerMm ** 2 : null;
}

/** The diameter of a circle with this area. */
export function equivalentDiameter(area: number): number {
  return 2 * Math.sqrt(area / Math.PI);
}
