const PHOTO_EXTENSION = /\.(jpe?g|jfif|png|webp|hei[cf]|tiff?)$/i;
const RAW_EXTENSION = /\.(cr[23]|nef|arw|dng|orf|raf|rw2|bmp|gif|avif)$/i;

/** Files that systems leave among photos, such as `._IMG_1.jpg` and `__MACOSX/`. */
export function isSystemFile(path: string): boolean {
  return /(^|\/)(\.|__MACOSX\/|@eaDir\/|(Thumbs\.db|desktop\.ini)$)/i.test(path);
}

export function hasPhotoExtension(path: string): boolean {
  return PHOTO_EXTENSION.test(path);
}

/** A picture in a format that is not read: worth a word, where a text file beside it is not. */
export function isOtherPicture(path: string): boolean {
  return RAW_EXTENSION.test(path);
}

/** Orders "tray 2" before "tray 10". */
export const compareNames: (a: string, b: string) => number = new Intl.Collator('en', {
  numeric: true,
}).compare;
