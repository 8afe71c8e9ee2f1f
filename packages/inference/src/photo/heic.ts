import type { Sharp } from 'sharp';
import { fromRaw, sharp } from './sharp.ts';

/** sharp reads a HEIC file's header, but its builds have no decoder for the pixels. */
export async function decodeHeic(bytes: Uint8Array, profile?: Buffer): Promise<() => Sharp> {
  const { default: decode } = await import('heic-decode');
  const { data, width, height } = await decode({ buffer: bytes });
  const pixels = { data: new Uint8Array(data.buffer), width, height };
  if (!profile) return () => fromRaw(pixels, 4);
  const jpeg = await fromRaw(pixels, 4)
    .flatten({ background: '#fff' })
    .jpeg({ quality: 100, chromaSubsampling: '4:4:4', optimiseCoding: false })
    .toBuffer();
  const tagged = withProfile(jpeg, profile);
  return () => sharp(tagged, { limitInputPixels: false });
}

const SEGMENT_BYTES = 65_000;

/** sharp converts only from a profile that is embedded in a file: these are JPEG's APP2 segments. */
function withProfile(jpeg: Buffer, profile: Buffer): Buffer {
  const count = Math.ceil(profile.length / SEGMENT_BYTES);
  const segments = Array.from({ length: count }, (_, index) => {
    const part = profile.subarray(index * SEGMENT_BYTES, (index + 1) * SEGMENT_BYTES);
    const length = part.length + 16;
    const marker = Buffer.from([0xff, 0xe2, length >> 8, length & 0xff]);
    return [marker, Buffer.from('ICC_PROFILE\0'), Buffer.from([index + 1, count]), part];
  });
  return Buffer.concat([jpeg.subarray(0, 2), ...segments.flat(), jpeg.subarray(2)]);
}
