import { counted, type Protocol, UserError } from '#grading';
import { type Manifest, readModelFile } from '#inference';
import type { Transaction } from '../../db/database.ts';
import type { ModelVersion } from '../../generated/prisma/client.ts';
import type { Bytes } from '../../storage/file-store.ts';
import { requireRole } from '../access.ts';
import { currentProtocol } from '../catalogue.ts';
import type { Context } from '../context.ts';
import { Journal } from '../journal.ts';
import { notFound } from '../names.ts';
import { correctionsOf } from './corrections.ts';
import { currentModel, recordModel } from './store.ts';

/** More would take longer than a minute or two, and the head is too small to gain from them. */
const MOST_LEAVES = 40;

const lockVersions = (db: Transaction) =>
  db.$executeRaw`LOCK "ModelVersion" IN SHARE ROW EXCLUSIVE MODE`;

/** The same file is the same version. */
function addVersion(
  { db, user }: Context,
  { name: protocolName }: Protocol,
  modelSha256: string,
  manifest: Manifest,
  warnings: string[],
): Promise<ModelVersion> {
  return db.$transaction(async (db) => {
    await lockVersions(db);
    await recordModel(db, modelSha256, manifest);
    const known = await db.modelVersion.findFirst({ where: { protocolName, modelSha256 } });
    if (known) return known;
    const version = 1 + (await db.modelVersion.count({ where: { protocolName } }));
    await new Journal(db, user, null).record(
      `Added version ${version} of the model for ${protocolName}`,
    );
    return db.modelVersion.create({
      data: { protocolName, version, modelSha256, author: user.name, warnings },
    });
  });
}

/** Fits a model to the lab's corrections. Nothing uses it until someone adopts it. */
export async function improveModel(context: Context, protocolName: string): Promise<ModelVersion> {
  requireRole(context, 'EDITOR');
  const { db, files, pool } = context;
  const protocol = await currentProtocol(db, protocolName);
  const { diseases, leaves, unnamed } = await correctionsOf(context, protocol, MOST_LEAVES);
  const { bytes, manifest, warnings } = await pool.run('adapt', {
    protocol,
    classes: diseases,
    model: { path: await files.pathOf(await currentModel(context, protocol)), device: 'cpu' },
    // Everyone sees a version's warnings, so they name no photo.
    examples: await Promise.all(
      leaves.map(async ({ photoSha256, mask }) => ({
        photo: await files.pathOf(photoSha256),
        mask,
        name: 'A photo',
      })),
    ),
  });
  if (unnamed)
    warnings.push(
      `${counted(unnamed, 'leaf was', 'leaves were')} passed over for having lesions with no name.`,
    );
  return addVersion(context, protocol, await files.put([bytes]), manifest, [...new Set(warnings)]);
}

/** For a file from `leafgrade adapt` or `training/`. Nothing uses it until someone adopts it. */
export async function installModel(
  context: Context,
  protocolName: string,
  bytes: Bytes,
): Promise<ModelVersion> {
  requireRole(context, 'ADMIN');
  const { db, files, pool } = context;
  const protocol = await currentProtocol(db, protocolName);
  const sha256 = await files.put(bytes);
  const path = await files.pathOf(sha256);
  const refuse = (error: Error): never => {
    throw new UserError(
      error instanceof UserError
        ? error.message.replace(path, 'this file')
        : 'The networks in this file do not run.',
    );
  };
  const { manifest } = await readModelFile(path).catch(refuse);
  await pool.run('probe', { model: { path, device: 'cpu' } }).catch(refuse);
  const taughtFor = manifest.adapted?.protocol ?? protocol.name;
  return addVersion(
    context,
    protocol,
    sha256,
    manifest,
    taughtFor === protocol.name ? [] : [`It was taught under another protocol, ${taughtFor}.`],
  );
}

/** New experiments get this version, or with null the shipped model. Running ones keep theirs. */
export async function adoptModel(
  context: Context,
  name: string,
  version: number | null,
): Promise<Protocol> {
  requireRole(context, 'EDITOR');
  return context.db.$transaction(async (db) => {
    await lockVersions(db);
    const protocol = await currentProtocol(db, name);
    const protocolName = protocol.name;
    await db.modelVersion.updateMany({ where: { protocolName }, data: { adopted: false } });
    if (version !== null) {
      const { count } = await db.modelVersion.updateMany({
        where: { protocolName, version },
        data: { adopted: true },
      });
      if (count === 0) notFound('version');
    }
    await new Journal(db, context.user, null).record(
      `Adopted ${version === null ? 'the shipped model' : `version ${version} of the model`} for ${protocolName}`,
    );
    return protocol;
  });
}
