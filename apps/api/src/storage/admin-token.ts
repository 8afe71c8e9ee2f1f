import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { newSecret } from '../services/accounts/secrets.ts';
import { storedText } from './stored-text.ts';

/** Whoever can read the data folder's own files is an admin. Deleting the file makes a new token. */
export async function adminTokenOf(data: string): Promise<string> {
  const file = join(data, 'admin-token');
  const stored = (await storedText(file)).trim();
  if (stored) return stored;
  const token = `lg_${newSecret()}`;
  await writeFile(file, `${token}\n`, { mode: 0o600, flush: true });
  return token;
}
