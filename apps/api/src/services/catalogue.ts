import { createReadStream } from 'node:fs';
import { PROTOCOLS, type Protocol } from '#grading';
import { readModelFile, shippedModelPath } from '#inference';
import type { Db } from '../db/database.ts';
import type { Prisma } from '../generated/prisma/client.ts';
import type { FileStore } from '../storage/file-store.ts';

export function protocolOf(row: { definition: Prisma.JsonValue }): Protocol {
  return row.definition as unknown as Protocol;
}

export async function installProtocols(db: Db): Promise<void> {
  await db.protocol.createMany({
    data: PROTOCOLS.map((protocol) => ({
      name: protocol.name,
      version: protocol.version,
      definition: { ...protocol },
    })),
    skipDuplicates: true,
  });
}

/** Copies the shipped model into the store, where experiments pinned to it find it after an upgrade. */
export async function installShippedModel(db: Db, files: FileStore): Promise<string> {
  const { manifest } = await readModelFile(shippedModelPath());
  const sha256 = await files.put(createReadStream(shippedModelPath()));
  await db.model.createMany({
    data: [{ sha256, name: manifest.name, manifest }],
    skipDuplicates: true,
  });
  return sha256;
}
