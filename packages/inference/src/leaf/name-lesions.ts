import { LESION, type LeafMask } from '#grading';

const SURE = 0.9 * 255;
/** A further disease counts only if the model is sure of this share of the leaf, */
const LEAST_SHARE_OF_LEAF = 0.003;
/** and of this share of what it gave to that disease. */
const LEAST_SHARE_SURE = 0.4;

function likeliest(planes: Uint8Array[], among: number[], at: number): number {
  let best = among[0]!;
  for (const disease of among) if (planes[disease]![at]! > planes[best]![at]!) best = disease;
  return best;
}

/** Gives each lesion cell its disease, in place. Doubt alone must not add a second disease. */
export function nameLesions({ cells }: LeafMask, planes: Uint8Array[]): void {
  if (!planes.length) return;
  const all = [...planes.keys()];
  const [given, sure] = [all.map(() => 0), all.map(() => 0)];
  let leafCells = 0;
  for (let at = 0; at < cells.length; at++) {
    if (cells[at]) leafCells++;
    if (cells[at] !== LESION) continue;
    const disease = likeliest(planes, all, at);
    given[disease]!++;
    if (planes[disease]![at]! >= SURE) sure[disease]!++;
  }
  const present = all.filter(
    (disease) =>
      disease === given.indexOf(Math.max(...given)) ||
      sure[disease]! >=
        Math.max(LEAST_SHARE_OF_LEAF * leafCells, LEAST_SHARE_SURE * given[disease]!),
  );
  for (let at = 0; at < cells.length; at++) {
    if (cells[at] === LESION) cells[at] = LESION + likeliest(planes, present, at);
  }
}
