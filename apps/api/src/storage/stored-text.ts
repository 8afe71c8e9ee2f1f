import { readFile } from 'node:fs/promises';

/** Empty where there is no such file. Any other failure must not pass for that. */
export function storedText(file: string): Promise<string> {
  return readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return '';
  });
}
