import readExif from 'exif-reader';
import type { Metadata } from 'sharp';
import type { Scale } from '#grading';

export interface Capture {
  /** The camera's own clock, which names no time zone, read as if it were UTC. */
  takenAt: Date | null;
  scale: Scale | null;
}

const MM_PER_INCH = 25.4;
const SCANNER_NAME = /scan|perfection|expression|officejet|deskjet|laserjet|image capture/i;
/** The short side of A4, Letter and A3 scanner beds, in inches. */
const BED_WIDTHS = [8.27, 8.5, 11.7, 12.2];
const CAMERA_ASPECTS = [1, 4 / 3, 3 / 2, 16 / 9];

function exifOf(metadata: Metadata): Partial<ReturnType<typeof readExif>> {
  try {
    return metadata.exif ? readExif(metadata.exif) : {};
  } catch {
    // Editors often leave broken tags in a photo whose pixels are sound.
    return {};
  }
}

/** Cameras and editors write 72 to 350 dpi whatever the subject, so a scan has to show that it is one. */
function looksScanned(metadata: Metadata, dpi: number, madeBy: string): boolean {
  if (dpi < 100) return false;
  if (dpi >= 400 || SCANNER_NAME.test(madeBy)) return true;
  const short = Math.min(metadata.width, metadata.height);
  const aspect = Math.max(metadata.width, metadata.height) / short;
  return (
    BED_WIDTHS.some((inches) => Math.abs(short / dpi - inches) < 0.06) &&
    CAMERA_ASPECTS.every((camera) => Math.abs(aspect - camera) > 0.01)
  );
}

export function captureOf(metadata: Metadata): Capture {
  const { Image: image, Photo: photo } = exifOf(metadata);
  const taken = photo?.DateTimeOriginal;
  const throughLens = photo?.ExposureTime ?? photo?.FNumber ?? photo?.FocalLength;
  const device = [image?.Make, image?.Model].join(' ').trim();
  const madeBy = `${device} ${image?.Software ?? ''}`;
  const fromCamera = throughLens !== undefined || (device !== '' && !SCANNER_NAME.test(madeBy));
  const dpi = metadata.density ?? 0;
  const scanned = !fromCamera && looksScanned(metadata, dpi, madeBy);
  return {
    takenAt: taken instanceof Date && taken.getUTCFullYear() > 1990 ? taken : null,
    scale: scanned ? { pixelsPerMm: dpi / MM_PER_INCH, source: 'scanner' } : null,
  };
}
