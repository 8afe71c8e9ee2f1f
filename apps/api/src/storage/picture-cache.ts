import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Pictures made from originals on request. The folder may be deleted at any time. */
export class PictureCache {
  private readonly folder: string;
  private readonly making = new Map<string, Promise<Map<string, Uint8Array>>>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** `make` may return other pictures of the same `batch` too, which then cost nothing more. */
  async get(
    name: string,
    batch: string,
    make: () => Promise<Map<string, Uint8Array>>,
  ): Promise<Uint8Array> {
    const cached = await readFile(join(this.folder, name)).catch(() => null);
    if (cached) return cached;
    const making =
      this.making.get(batch) ?? this.fill(make).finally(() => this.making.delete(batch));
    this.making.set(batch, making);
    const picture = (await making).get(name);
    if (!picture) throw new Error(`${name} was not among the pictures of ${batch}`);
    return picture;
  }

  private async fill(
    make: () => Promise<Map<string, Uint8Array>>,
  ): Promise<Map<string, Uint8Array>> {
    const pictures = await make();
    for (const [name, bytes] of pictures) {
      const path = join(this.folder, name);
      const partial = `${path}.${randomUUID()}`;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(partial, bytes);
      await rename(partial, path);
    }
    return pictures;
  }
}
