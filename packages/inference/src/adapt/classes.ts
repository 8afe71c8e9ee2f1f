import { diseaseColumn, LESION, type Protocol, UNNAMED, UserError } from '#grading';
import type { ModelFile } from '../model/file.ts';
import { diseasesOf } from '../model/manifest.ts';

export const MAX_DISEASES = 20;
const RESERVED = ['background', 'healthy', 'severity', UNNAMED];

export interface Classes {
  /** The new model's, in mask order. Empty where lesions stay unnamed. */
  diseases: string[];
  /** How many of the first are the tissue network's own. */
  inherited: number;
  /** Those that neither the network nor a corrected leaf knows. */
  untaught: string[];
  /** The diseases that the corrected leaves show. */
  shown: string[];
  /** The new model's mask value for each value in the corrections. */
  values: Map<number, number>;
}

const keyOf = (name: string) => diseaseColumn(name, 'percent');

export function checkDiseaseNames(names: string[]): void {
  for (const [index, name] of names.entries()) {
    if (
      !/^\p{L}[\p{L}\p{M}\p{N} +._'-]{0,59}$/u.test(name) ||
      RESERVED.includes(name.toLowerCase())
    ) {
      throw new UserError(`"${name}" cannot name a disease. Use a name such as "leaf-miner".`);
    }
    if (names.slice(0, index).some((earlier) => keyOf(earlier) === keyOf(name))) {
      throw new UserError(`The disease "${name}" is named twice.`);
    }
  }
}

/** What mask values mean where nobody has said. */
function assumedNames(known: string[], protocol: Protocol, highest: number): string[] {
  if (!known.length && highest <= LESION) return [];
  const start = known.length ? known : protocol.staged ? protocol.diseases : [];
  const length = Math.max(start.length, highest - LESION + 1);
  return Array.from({ length }, (_, index) => start[index] ?? `class-${LESION + index}`);
}

/** `present` holds the lesion values that the corrections use, and `given` names them from 2 up. */
export function classesFor(
  parent: Pick<ModelFile, 'manifest' | 'head'>,
  protocol: Protocol,
  present: number[],
  given?: string[],
): Classes {
  const known = diseasesOf(parent.manifest, protocol);
  const highest = Math.max(LESION, ...present);
  const unnamed = given?.length === 1 && given[0] === UNNAMED;
  const names = given?.length && !unnamed ? given : assumedNames(known, protocol, highest);
  checkDiseaseNames(names);
  if (!names.length) {
    return { diseases: [], inherited: 0, untaught: [], shown: [], values: new Map() };
  }
  if (highest >= LESION + names.length) {
    throw new UserError(
      `A mask has the value ${highest}, but only the values up to ${LESION + names.length - 1} have names.`,
    );
  }
  // Earlier names keep their mask values, so that masks of both models mean the same.
  const first = known.length || !protocol.staged ? known : protocol.diseases;
  const placeIn = (list: string[], name: string) => list.map(keyOf).indexOf(keyOf(name));
  const diseases = [...first, ...names.filter((name) => placeIn(first, name) < 0)];
  if (diseases.length > MAX_DISEASES) {
    throw new UserError(`A model can tell ${MAX_DISEASES} diseases apart, not ${diseases.length}.`);
  }
  const values = new Map(
    present.map((value) => [value, LESION + placeIn(diseases, names[value - LESION]!)]),
  );
  const shown = [...values.values()].map((value) => diseases[value - LESION]!);
  const inherited = known.length && (parent.head?.inherited ?? known.length);
  const untaught = diseases.slice(inherited).filter((name) => !shown.includes(name));
  if (untaught.length === diseases.length) {
    throw new UserError('No corrected leaf has a lesion, so there is no disease to learn.');
  }
  return { diseases, inherited, untaught, shown, values };
}
