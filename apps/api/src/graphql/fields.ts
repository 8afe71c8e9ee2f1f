import type { FieldRef, OutputType } from '@pothos/core';
import DataLoader from 'dataloader';
import type { Context } from '../services/context.ts';
import { builder } from './builder.ts';

type Types = typeof builder.$inferSchemaTypes;
type Scalar = 'ID' | 'String' | 'Int' | 'Float' | 'Boolean';
type Named = Scalar | OutputType<Types>;
type Kind = Named | [Named] | `${Scalar}?` | { maybe: Named | [Named] };
type Resolver<Shape> = (parent: Shape, context: Context) => unknown;

/** A field with no arguments: its type, its description and, unless the parent has it, its resolver. */
type Specs<Shape, Name extends string> = {
  [Key in Name]: Key extends keyof Shape
    ? [Kind, string, Resolver<Shape>?]
    : [Kind, string, Resolver<Shape>];
};

export const maybe = (type: Named | [Named]): Kind => ({ maybe: type });

function typeOf(kind: Kind): { type: unknown; nullable: boolean } {
  if (typeof kind === 'string')
    return { type: kind.replace('?', ''), nullable: kind.endsWith('?') };
  return 'maybe' in kind ? { type: kind.maybe, nullable: true } : { type: kind, nullable: false };
}

/** Declares plain fields in a line each, so that none goes without a description. */
export function plain<Shape>(t: { field(options: never): unknown }) {
  return <Name extends string>(specs: Specs<Shape, Name>): Record<Name, FieldRef<Types>> => {
    const entries = Object.entries<[Kind, string, Resolver<Shape>?]>(specs).map(
      ([name, [kind, description, read]]) => {
        const resolve = (parent: Shape, _: unknown, context: Context) =>
          read ? read(parent, context) : parent[name as keyof Shape];
        return [name, t.field({ ...typeOf(kind), description, resolve } as never)];
      },
    );
    return Object.fromEntries(entries);
  };
}

/** A type that has only plain fields. */
export function plainType<Shape>(name: string, description: string) {
  return <Name extends string>(specs: Specs<Shape, Name>) =>
    builder
      .objectRef<Shape>(name)
      .implement({ description, fields: (t) => plain<Shape>(t)(specs) });
}

export const iso = (moment: Date | null): string | undefined => moment?.toISOString();

/** Gathers what the fields of one response ask for into one call, so that no query runs for each row. */
export function batched<Key, Value>(
  load: (context: Context, keys: readonly Key[]) => Promise<Value[]>,
): (context: Context, key: Key) => Promise<Value> {
  const loaders = new WeakMap<Context, DataLoader<Key, Value>>();
  return (context, key) => {
    const loader =
      loaders.get(context) ??
      new DataLoader((keys: readonly Key[]) => load(context, keys), { cache: false });
    loaders.set(context, loader);
    return loader.load(key);
  };
}

/** Works an answer out once for all the rows of a response that ask the same at the same time. */
export function askedOnce<Question, Answer>(
  workOut: (context: Context, question: Question) => Promise<Answer>,
): (context: Context, question: Question) => Promise<Answer> {
  const running = new WeakMap<Context, Map<string, Promise<Answer>>>();
  return (context, question) => {
    const answers = running.get(context) ?? new Map<string, Promise<Answer>>();
    const key = JSON.stringify(question);
    const answer =
      answers.get(key) ?? workOut(context, question).finally(() => answers.delete(key));
    running.set(context, answers.set(key, answer));
    return answer;
  };
}
