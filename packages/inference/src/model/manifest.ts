import * as z from 'zod/mini';
import { LESION, type Protocol, UNNAMED } from '#grading';

const side = z.int().check(z.gte(64), z.lte(2048));

const errorsSchema = z.object({
  /** Mean absolute difference from the corrected severity, in points. */
  severity: z.number(),
  /** Lesion pixels that the model and the corrections share, in percent of those that either has. */
  lesionIou: z.nullable(z.number()),
  /** The percent of shared lesion pixels with the corrected disease. Null without disease names. */
  namedRight: z.nullable(z.number()),
});
export type Errors = z.infer<typeof errorsSchema>;

export const manifestSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  /** SHA-256 of the model that this one was adapted from. */
  parent: z.nullable(z.string()),
  /** Terms that its training data sets. They pass to every model adapted from it. */
  terms: z.optional(z.string()),
  /** Long side, in pixels, at which the finder first looks at a photo. */
  finderSide: side,
  /** Long side, in pixels, of a simple leaf's crop. */
  cropSide: side,
  /** What each mask value means: background, healthy, then `lesion` or the diseases. */
  tissueClasses: z.array(z.string()).check(z.minLength(3), z.maxLength(256)),
  /** The plant whose diseases `diagnoses` names. */
  crop: z.string(),
  diagnoses: z.array(z.string()),
  adapted: z.optional(
    z.object({
      protocol: z.string(),
      leaves: z.int(),
      /** Diseases that keep their mask value, but that no corrected leaf showed. */
      untaught: z.array(z.string()),
      before: errorsSchema,
      after: errorsSchema,
    }),
  ),
});
export type Manifest = z.infer<typeof manifestSchema>;

/**
 * The diseases that mask values 2 and up stand for. Empty where lesions go unnamed: the model has
 * no names, or has those of another crop and no lab has taught it.
 */
export function diseasesOf(manifest: Manifest, protocol: Pick<Protocol, 'crop'>): string[] {
  const names = manifest.tissueClasses.slice(LESION);
  const apply = manifest.adapted !== undefined || manifest.crop === protocol.crop;
  return apply && names[0] !== UNNAMED ? names : [];
}

/** Those of `diseasesOf` that the model can find. The others are missing, not zero. */
export function measuredDiseases(manifest: Manifest, protocol: Pick<Protocol, 'crop'>): string[] {
  const untaught = manifest.adapted?.untaught ?? [];
  return diseasesOf(manifest, protocol).filter((name) => !untaught.includes(name));
}

/** What a user must be told where the model cannot name all of the protocol's diseases. */
export function namingNotice(manifest: Manifest, protocol: Protocol): string | null {
  const measured = measuredDiseases(manifest, protocol);
  const missing = protocol.diseases.filter((name) => !measured.includes(name));
  if (!protocol.staged || missing.length === 0) return null;
  const names = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(missing);
  const outcome = measured.length
    ? 'such lesions are counted under the diseases that it knows'
    : 'lesions are measured without naming them';
  return `This model has not been taught ${protocol.crop} ${names}, so ${outcome}. Teach it from corrected leaves.`;
}
