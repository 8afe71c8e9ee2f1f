import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** What is stored of a random secret. It has too many bits to guess, so a fast hash is enough. */
export function digestOf(secret: string): string {
  return hash('sha256', secret);
}

export function isSameSecret(given: string, secret: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(secret)));
}

/** A further secret, which tells nothing of the one that it comes from. */
export function derivedSecret(secret: string, purpose: string): string {
  return createHmac('sha256', secret).update(purpose).digest('base64url');
}
