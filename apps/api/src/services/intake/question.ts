import { UserError } from '#grading';

export const QUESTIONS = ['place', 'day', 'relation'] as const;

/** What a photo in the inbox needs to be told. */
export interface Question {
  about: (typeof QUESTIONS)[number];
  /** For `relation`: the photo that it may replace. */
  rivalId?: number;
}

/** Any other refusal of a photo is about its place. */
export class Unsettled extends UserError {
  readonly question: Question;

  constructor(message: string, question: Question) {
    super(message);
    this.question = question;
  }
}
