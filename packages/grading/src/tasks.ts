import { type ErrorCode, UserError } from './user-error.ts';

export type TaskList = Record<string, (...args: never[]) => unknown>;

export interface TaskRequest {
  name: string;
  args: unknown[];
}

/** An error loses its class on the way out of a worker, so a `UserError` travels as data. */
export type TaskReply = { result: unknown } | { refusal: { message: string; code: ErrorCode } };

/** The worker's side: a function that runs the task that a request names. */
export function serveTasks(tasks: TaskList): (request: TaskRequest) => Promise<TaskReply> {
  return async ({ name, args }) => {
    try {
      return { result: await tasks[name]?.(...(args as never[])) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { refusal: { message: error.message, code: error.code } };
    }
  };
}

/** The caller's side. */
export function resultOf<Result>(reply: TaskReply): Result {
  if ('refusal' in reply) throw new UserError(reply.refusal.message, reply.refusal.code);
  return reply.result as Result;
}
