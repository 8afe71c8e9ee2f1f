import type { Readable } from 'node:stream';
import Papa from 'papaparse';
import { LESION, UserError } from '#grading';
import { currentProtocol } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { type ZipEntry, zipOf } from '../export/zip.ts';
import { type Correction, correctionsOf } from './corrections.ts';

const MOST_LEAVES = 2000;

/** A zip of the folder `corrections`, which both `training/` and `leafgrade adapt` read. */
export async function trainingSet(
  context: Context,
  protocolName: string,
): Promise<{ name: string; content: Readable }> {
  const { db, files, pool } = context;
  const protocol = await currentProtocol(db, protocolName);
  const { diseases, leaves } = await correctionsOf(context, protocol, MOST_LEAVES);
  if (leaves.length === 0) throw new UserError('No leaf has been painted under this protocol yet.');
  const mainDisease = ({ mask: { cells } }: Correction) => {
    const counts = new Int32Array(256);
    for (const cell of cells) if (cell >= LESION) counts[cell] = (counts[cell] ?? 0) + 1;
    const largest = counts.indexOf(Math.max(...counts));
    return largest < LESION
      ? 'healthy'
      : (diseases[largest - LESION] ??
          (protocol.staged ? undefined : protocol.diseases[0]) ??
          'lesion');
  };
  const pathOf = ({ observationId }: Correction, extension: string) =>
    `corrections/${observationId}.${extension}`;
  const index = leaves.map((leaf) => ({
    image: pathOf(leaf, 'jpg'),
    mask: pathOf(leaf, 'png'),
    mask_kind: 'full',
    crop: protocol.crop,
    disease: mainDisease(leaf),
    group: `leaf-${leaf.leafId}`,
    split: 'train',
  }));
  const entries: ZipEntry[] = [
    { path: 'index.csv', content: () => [`${Papa.unparse(index)}\r\n`] },
    ...(diseases.length
      ? [{ path: 'corrections/classes.json', content: () => [JSON.stringify(diseases)] }]
      : []),
    ...leaves.flatMap((leaf) =>
      (['jpg', 'png'] as const).map((part) => ({
        path: pathOf(leaf, part),
        compress: false,
        async *content() {
          const { mask } = leaf;
          yield await (part === 'jpg'
            ? pool.run('maskedPart', { photo: await files.pathOf(leaf.photoSha256), mask })
            : pool.run('cellsPng', mask));
        },
      })),
    ),
  ];
  return { name: `${protocol.name} corrections.zip`, content: zipOf(entries) };
}
