/** A little over 200 million, since "200 megapixels" on a camera or scanner is a round figure. */
export const MAX_PIXELS = 201_000_000;
/** Holds a 200-megapixel scan as an uncompressed 16-bit TIFF. */
export const MAX_FILE_BYTES = 1_300_000_000;
export const MIN_SIDE = 32;
