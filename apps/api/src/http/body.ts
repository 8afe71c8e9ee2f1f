import { z } from 'zod';
import { UserError } from '#grading';

/** Text that Postgres can store. */
export const text = z.string().refine((value) => !value.includes('\0'), 'it has a NUL character');

/** A request's JSON, or a refusal that names the field at fault. */
export function parsedBody<Shape>(schema: z.ZodType<Shape>, body: unknown): Shape {
  if (body === undefined) throw new UserError('Send JSON, as "Content-Type: application/json".');
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  const [issue] = error.issues;
  throw new UserError(`${z.core.toDotPath(issue?.path ?? []) || 'The body'}: ${issue?.message}.`);
}
