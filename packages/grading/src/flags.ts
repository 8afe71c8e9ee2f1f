/** Reasons to look at a leaf before trusting its numbers. A flag never changes a measurement. */
export const FLAGS = {
  blur: 'The leaf is out of focus, so small lesions may be missed.',
  exposure: 'The leaf is too dark or too bright to show its colours.',
  'cut-by-frame': 'Part of the leaf is outside the photo.',
  'few-pixels': 'The leaf is too small in the photo to measure precisely.',
  'stalk-rot': 'A lesion spreads from the stalk, which suggests rot rather than the inoculum.',
  yellowing: 'Much of the tissue counted as healthy is yellow.',
  uncertain: 'The model is unsure where the lesions end.',
  'other-disease': 'The symptoms look like another disease than the one in the protocol.',
} as const;

export type Flag = keyof typeof FLAGS;
