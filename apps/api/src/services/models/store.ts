import { createReadStream } from 'node:fs';
import { PROTOCOLS, type Protocol } from '#grading';
import { diseasesOf, type Manifest, readModelFile, shippedModelPath } from '#inference';
import type { Transaction } from '../../db/database.ts';
import type { Model } from '../../generated/prisma/client.ts';
import type { FileStore } from '../../storage/file-store.ts';
import type { Resources } from '../context.ts';

export const manifestOf = ({ manifest }: Pick<Model, 'manifest'>): Manifest => manifest as Manifest;

export function separateDiseases(protocol: Protocol, model: Pick<Model, 'manifest'>): string[] {
  return [
    ...new Set([
      ...(protocol.staged ? protocol.diseases : []),
      ...diseasesOf(manifestOf(model), protocol),
    ]),
  ];
}

export async function recordModel(
  db: Transaction,
  sha256: string,
  manifest: Manifest,
): Promise<void> {
  await db.model.createMany({
    data: [{ sha256, name: manifest.name, manifest }],
    skipDuplicates: true,
  });
}

/** Copies the shipped models into the store, where experiments pinned to them find them after an upgrade. */
export async function installShippedModels(
  db: Transaction,
  files: FileStore,
): Promise<Resources['shipped']> {
  const shipped = new Map<string, string>();
  for (const path of new Set(PROTOCOLS.map(shippedModelPath))) {
    const { sha256, manifest } = await readModelFile(path);
    if (!(await files.has(sha256))) await files.put(createReadStream(path));
    await recordModel(db, sha256, manifest);
    shipped.set(path, sha256);
  }
  return (protocol) => shipped.get(shippedModelPath(protocol)) as string;
}

/** For each protocol, the SHA-256 of the model that a new experiment gets. */
export async function currentModels(
  { db, shipped }: Pick<Resources, 'shipped'> & { db: Transaction },
  protocols: readonly Protocol[],
): Promise<string[]> {
  const adopted = await db.modelVersion.findMany({ where: { adopted: true } });
  return protocols.map(
    (protocol) =>
      adopted.find(({ protocolName }) => protocolName === protocol.name)?.modelSha256 ??
      shipped(protocol),
  );
}

export async function currentModel(
  resources: Parameters<typeof currentModels>[0],
  protocol: Protocol,
): Promise<string> {
  return (await currentModels(resources, [protocol]))[0] as string;
}
