import { LESION } from '#grading';
import { type Head, withHead } from '../model/head.ts';
import type { Model } from '../model/networks.ts';
import type { CorrectedLeaf } from './corrected.ts';
import { type Score, scoreOf, total } from './score.ts';

/** One way to use a fitted head, and how it did on leaves that it was not fitted to. */
export interface Trial {
  finish(head: Head): Head;
  scores: Score[];
}

const FOLDS = 5;
/** A head is fitted to lean towards lesion. These logits take some or all of that back. */
const RESTRAINTS = [0, 0.8, 1.6];
/** Lesions are redrawn only if that puts right this share of both severity and pixel errors. */
const LEAST_GAIN = 0.05;

/** Leaves of one photo share its light, so they stay in one fold where there are photos enough. */
function foldsOf(leaves: CorrectedLeaf[]): number[] {
  const photos = [...new Set(leaves.map(({ photoPath }) => photoPath))];
  return leaves.map(
    ({ photoPath }, index) => (photos.length >= FOLDS ? photos.indexOf(photoPath) : index) % FOLDS,
  );
}

function restrained(head: Head, logits: number): Head {
  const biases = head.output.biases.map((bias, index) => bias - (index === LESION ? logits : 0));
  return { ...head, output: { ...head.output, biases } };
}

const severityError = ({ scores }: Trial) => total(scores, 'severityError');
const pixelError = ({ scores }: Trial) => total(scores, 'either') - total(scores, 'both');

/** The best of a few ways to use a head. `headFor` fits one to the leaves at the given places. */
export async function crossValidate(
  model: Model,
  leaves: CorrectedLeaf[],
  headFor: (places: number[]) => Head,
): Promise<Trial> {
  const kept: Trial = { finish: (head) => ({ ...head, redraws: false }), scores: [] };
  const redrawn = RESTRAINTS.map(
    (logits): Trial => ({ finish: (head) => restrained(head, logits), scores: [] }),
  );
  const folds = foldsOf(leaves);
  for (const fold of new Set(folds)) {
    const head = headFor([...folds.keys()].filter((place) => folds[place] !== fold));
    for (const leaf of leaves.filter((_, place) => folds[place] === fold)) {
      const tissue = await model.untaughtTissue(leaf.crop);
      for (const { finish, scores } of [kept, ...redrawn]) {
        scores.push(scoreOf(leaf, withHead(finish(head), tissue)));
      }
    }
  }
  const better = redrawn.filter((trial) =>
    [severityError, pixelError].every((error) => error(trial) < (1 - LEAST_GAIN) * error(kept)),
  );
  return better.sort((a, b) => severityError(a) - severityError(b))[0] ?? kept;
}
