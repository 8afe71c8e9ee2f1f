export const SCALE_SOURCES = ['ruler', 'label', 'scanner'] as const;
export type ScaleSource = (typeof SCALE_SOURCES)[number];

/** How a leaning camera's scale changes: by what share the surface comes nearer for each pixel from x, y. */
export interface Perspective {
  x: number;
  y: number;
  across: number;
  down: number;
}

export interface Scale {
  pixelsPerMm: number;
  source: ScaleSource;
  /** With it, `pixelsPerMm` holds only at its x and y. */
  perspective?: Perspective | null;
}

/** 1 at the perspective's own point. The floor only guards against a label that is bent in two. */
export function nearnessAt(
  perspective: Perspective | null | undefined,
  at: { x: number; y: number },
): number {
  if (!perspective) return 1;
  const { x, y, across, down } = perspective;
  return Math.max(0.3, 1 + across * (at.x - x) + down * (at.y - y));
}

/** Pixels a millimetre at a point of the photo. A leaf and its lesions take that of the leaf's middle. */
export function scaleAt(
  scale: { pixelsPerMm: number | null; perspective?: Perspective | null } | null | undefined,
  at: { x: number; y: number },
): number | null {
  return scale?.pixelsPerMm ? scale.pixelsPerMm * nearnessAt(scale.perspective, at) ** 1.5 : null;
}

export function areaInMm2(pixels: number, pixelsPerMm: number | null | undefined): number | null {
  return pixelsPerMm ? pixels / pixelsPerMm ** 2 : null;
}

/** The diameter of a circle with this area. */
export function equivalentDiameter(area: number): number {
  return 2 * Math.sqrt(area / Math.PI);
}
