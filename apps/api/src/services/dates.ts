import { UserError } from '#grading';

// Dates are midnights in UTC, so that no day is longer than another.
const DAY_MS = 86_400_000;

const midnightOf = (text: string) => new Date(`${text}T00:00:00Z`);

export function isDate(text: string): boolean {
  const date = midnightOf(text);
  return !Number.isNaN(date.getTime()) && formatDate(date) === text;
}

export function parseDate(text: string): Date {
  if (isDate(text)) return midnightOf(text);
  throw new UserError(`"${text}" is not a date in the form 2027-03-31.`);
}

export function formatDate(date: Date): string {
  return date.toISOString().slice(0, 10);
}

export function daysLater(date: string, days: number): string {
  return formatDate(new Date(parseDate(date).getTime() + days * DAY_MS));
}

export function daysFromNow(days: number): Date {
  return new Date(Date.now() + days * DAY_MS);
}

/** Calendar days: the morning after an evening's inoculation is day 1. */
export function daysBetween(date: Date, moment: Date): number {
  return Math.floor((moment.getTime() - date.getTime()) / DAY_MS);
}

/** In the server's own time zone, which is taken for the lab's. */
export function today(): string {
  const now = new Date();
  return formatDate(new Date(now.getTime() - 60_000 * now.getTimezoneOffset()));
}
