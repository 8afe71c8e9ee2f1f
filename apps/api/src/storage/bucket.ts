import { AwsClient } from 'aws4fetch';
import { UserError } from '#grading';

export interface BucketSettings {
  /** The bucket's address, and perhaps a folder in it. */
  url: string;
  accessKeyId?: string;
  secretAccessKey?: string;
  region?: string;
}

/** Time for the service to answer, beyond that for sending the bytes at a slow rate. */
const PATIENCE_MS = 30_000;
const BYTES_A_MS = 250;

const unavailable = (url: string, why: string) =>
  new UserError(`The photo storage at ${url} ${why}. Try again once it is back.`, 'UNAVAILABLE');

/** A folder in S3-compatible storage. */
export class Bucket {
  readonly url: string;
  private readonly client: AwsClient;

  constructor({ url, accessKeyId, secretAccessKey, region }: BucketSettings) {
    const address = URL.parse(url);
    if (!address || !/^https?:$/.test(address.protocol) || address.username || address.search)
      throw new UserError(
        'LEAFGRADE_BUCKET must be a plain address, such as https://s3.example.org/BUCKET.',
      );
    if (!accessKeyId || !secretAccessKey)
      throw new UserError('LEAFGRADE_BUCKET needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.');
    this.url = address.href.replace(/\/$/, '');
    this.client = new AwsClient({
      accessKeyId,
      secretAccessKey,
      region,
      service: 's3',
      retries: 3,
    });
  }

  /** Null where there is no such object. */
  async get(name: string): Promise<AsyncIterable<Uint8Array> | null> {
    const [body, { url }] = [(await this.ask('GET', name))?.body, this];
    if (!body) return null;
    return (async function* () {
      try {
        yield* body;
      } catch {
        throw unavailable(url, 'broke off');
      }
    })();
  }

  /** The service checks the bytes against their SHA-256. */
  async put(name: string, body: Blob, sha256: string): Promise<void> {
    const reply = await this.ask('PUT', name, body, { 'X-Amz-Content-Sha256': sha256 });
    await reply?.body?.cancel();
  }

  async has(name: string): Promise<boolean> {
    return (await this.ask('HEAD', name)) !== null;
  }

  private async ask(
    method: 'GET' | 'HEAD' | 'PUT',
    name: string,
    body?: Blob,
    headers?: Record<string, string>,
  ): Promise<Response | null> {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), PATIENCE_MS + (body?.size ?? 0) / BYTES_A_MS);
    const init = { method, body, headers, signal: waiting.signal, redirect: 'manual' as const };
    const response = await this.client
      .fetch(`${this.url}/${name}`, init)
      .catch((error: Error) => {
        const why = (error.cause as Error | undefined)?.message || 'no answer';
        throw unavailable(this.url, `cannot be reached (${why})`);
      })
      .finally(() => clearTimeout(timer));
    if (response.ok) return response;
    const code = /<Code>(\w+)</.exec(await response.text().catch(() => ''))?.[1];
    if (response.status === 404 && method !== 'PUT' && code !== 'NoSuchBucket') return null;
    throw unavailable(this.url, `answered ${response.status} ${code ?? response.statusText}`);
  }
}
