import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';

export type Content = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

export interface ZipEntry {
  path: string;
  /** Called when its turn comes. */
  content(): Content;
  /** False for what is compressed already. */
  compress?: boolean;
}

/** Streams a zip file of any size. An entry that fails, or a reader that leaves, ends it all. */
export function zipOf(entries: ZipEntry[]): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  let current: Readable | undefined;
  zip.on('error', (error) => output.destroy(error));
  output.on('close', () => current?.destroy());
  for (const { path, content, compress = true } of entries) {
    zip.addReadStreamLazy(path, { compressionLevel: compress ? 3 : 0 }, (give) => {
      if (output.destroyed) return;
      current = Readable.from(content(), { objectMode: false });
      current.on('error', (error) => output.destroy(error));
      give(null, current);
    });
  }
  zip.end();
  return output;
}
