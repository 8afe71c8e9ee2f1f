import { existsSync } from 'node:fs';
import { UserError } from '#grading';
import { connect } from './connect.ts';

const RESET =
  'mutation ($person: String!) { reset: resetPassword(person: $person) { email password } }';

export async function resetPassword(person: string, { data }: { data: string }): Promise<void> {
  if (!existsSync(data)) throw new UserError(`There is no data folder at ${data}. Give --data.`);
  const client = await connect({ data });
  try {
    type Reply = { reset: { email: string; password: string } };
    const { reset } = await client.ask<Reply>(RESET, { person });
    console.log(`The password of ${reset.email} is now: ${reset.password}`);
    console.error('They are signed out everywhere, and can change it on their account page.');
  } finally {
    await client.close();
  }
}
