import { type FileHandle, mkdir, open, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UserError } from '#grading';
import type { Graded, MeasuredPhoto } from '#inference';
import { csvLines, type Table } from './tables.ts';

/** The output folder. Tables take their names only when whole, so a stopped run replaces nothing. */
export class Output {
  private readonly folder: string;
  private readonly tables: (Table & { handle: FileHandle })[] = [];

  private constructor(folder: string) {
    this.folder = folder;
  }

  static async open(folder: string, tables: Table[]): Promise<Output> {
    const output = new Output(folder);
    try {
      await mkdir(folder, { recursive: true });
      for (const table of tables) {
        const handle = await open(join(folder, `${table.file}.partial`), 'w');
        await handle.appendFile(csvLines([table.columns]));
        output.tables.push({ ...table, handle });
      }
    } catch (error) {
      throw new UserError(`Cannot write to "${folder}": ${(error as Error).message}`);
    }
    return output;
  }

  async addRows(image: string, photo: MeasuredPhoto): Promise<void> {
    for (const { handle, rows } of this.tables)
      await handle.appendFile(csvLines(rows(image, photo)));
  }

  async addPictures(name: string, { overlay, mask }: Graded): Promise<void> {
    const pictures = { [`overlays/${name}.jpg`]: overlay, [`masks/${name}.png`]: mask };
    for (const [file, bytes] of Object.entries(pictures)) {
      if (!bytes) continue;
      await mkdir(dirname(join(this.folder, file)), { recursive: true });
      await writeFile(join(this.folder, file), bytes);
    }
  }

  async finish(): Promise<void> {
    for (const { handle, file } of this.tables) {
      await handle.close();
      await rename(join(this.folder, `${file}.partial`), join(this.folder, file));
    }
  }
}
