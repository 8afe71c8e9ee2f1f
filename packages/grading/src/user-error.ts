export type ErrorCode =
  | 'BAD_INPUT'
  | 'BAD_PHOTO'
  | 'NOT_FOUND'
  | 'CONFLICT'
  | 'TOO_LARGE'
  | 'TOO_DEEP'
  | 'TOO_COSTLY'
  | 'RATE_LIMITED'
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'LOCKED'
  | 'UNAVAILABLE';

/** A fault in what the user gave. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {
  readonly code: ErrorCode;

  constructor(message: string, code: ErrorCode = 'BAD_INPUT') {
    super(message);
    this.code = code;
  }
}
