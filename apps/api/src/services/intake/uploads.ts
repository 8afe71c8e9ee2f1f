import { nameKey, UserError } from '#grading';
import type { Image } from '../../generated/prisma/client.ts';
import { enqueue, withIds } from '../../jobs/enqueue.ts';
import type { Bytes } from '../../storage/file-store.ts';
import type { Context } from '../context.ts';
import { type Edit, editableTrial, editing } from '../editing.ts';
import { IN_USE } from '../images.ts';
import { cleanText, notFound } from '../names.ts';
import type { Choice, Hints } from './hints.ts';
import { namingOf } from './naming.ts';
import { arrivalOf } from './place.ts';
import { placeText, settle } from './placing.ts';

const MAX_PATH = 1000;

export interface Upload {
  experimentId: number;
  path: string;
  hints: Hints;
  /** For a new photo whose place hints cannot name. */
  choice?: Choice;
  /** A photo that the experiment has in another place moves to this one, with its corrections. */
  move?: boolean;
  /** Or only its SHA-256, for a photo that the experiment may have: a resumed upload sends no bytes. */
  content: { bytes: Bytes } | { sha256: string };
}

export interface Uploaded {
  id: number;
  outcome: 'added' | 'moved' | 'unchanged';
}

/** Equal for two uploads that say the same of a photo's place. Null where one says nothing. */
function claimOf(path: string, hints: Hints): string | null {
  const { units, isolate, date, dpi, side } = namingOf(path, hints);
  const claim = [
    ...units.flatMap(({ cultivar, block }) => [cultivar, block]),
    isolate,
    date,
    dpi,
    side,
    hints.layout,
  ];
  return claim.some((part) => part != null) ? nameKey(JSON.stringify(claim)) : null;
}

async function sendAgain(
  edit: Edit,
  { path, hints, move }: Upload,
  twins: Image[],
): Promise<Uploaded | null> {
  const claim = claimOf(path, hints);
  const active = twins.find(({ withdrawnAt }) => !withdrawnAt);
  const same = twins.find(
    (twin) => claim === null || claim === claimOf(twin.path, arrivalOf(twin).hints),
  );
  if (same) return { id: same.id, outcome: 'unchanged' };
  if (!active) return null;
  if (move || active.state === 'INBOX') {
    await settle(edit, active, { path, hints, choice: {} });
    return { id: active.id, outcome: 'moved' };
  }
  if (active.placedBy === 'LABEL') return { id: active.id, outcome: 'unchanged' };
  const place = active.state === 'GRADED' ? ` (${await placeText(edit, active)})` : '';
  throw new UserError(
    `This photo is already here as ${active.path}${place}. If that was wrong, upload it again with "Move" on.`,
    'CONFLICT',
  );
}

/** Stores the original, then its row and its job in one transaction. Safe to repeat. */
export async function addImage(context: Context, given: Upload): Promise<Uploaded> {
  const { experimentId, hints, content } = given;
  await editableTrial(context, experimentId);
  const path = cleanText(given.path, 'path', MAX_PATH);
  namingOf(path, hints);
  const sha256 = 'bytes' in content ? await context.files.put(content.bytes) : content.sha256;
  const uploaded = await editing(context, experimentId, async (edit): Promise<Uploaded> => {
    const { db, user } = edit;
    const twins = await db.image.findMany({
      where: { experimentId, sha256, state: { not: 'FAILED' } },
      orderBy: { id: 'desc' },
    });
    if (twins.length === 0 && !('bytes' in content)) notFound('photo in this experiment');
    const again = await sendAgain(edit, { ...given, path }, twins);
    if (again) return again;
    // A new try at a file that failed takes its place.
    await db.image.updateMany({
      where: { experimentId, state: 'FAILED', ...IN_USE, OR: [{ path }, { sha256 }] },
      data: { withdrawnAt: new Date() },
    });
    const { id } = await db.image.create({
      data: {
        experimentId,
        sha256,
        path,
        hints: { ...hints },
        choice: { ...given.choice },
        takenBy: user.name,
      },
    });
    await enqueue(db, { experimentId, uploader: user.name }, withIds([id]));
    return { id, outcome: 'added' };
  });
  context.queue.wake();
  return uploaded;
}
