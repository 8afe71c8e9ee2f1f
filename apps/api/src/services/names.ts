import { UserError } from '#grading';

const MAX_NAME = 200;

export function cleanText(text: string, what: string, limit = MAX_NAME): string {
  const clean = text
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  if (!clean) throw new UserError(`The ${what} is empty.`);
  if (clean.length > limit) throw new UserError(`The ${what} is over ${limit} characters long.`);
  return clean;
}

export function notFound(what: string): never {
  throw new UserError(`There is no such ${what}.`, 'NOT_FOUND');
}
