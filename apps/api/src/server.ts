import { once } from 'node:events';
import { createServer, type Server as HttpServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { join, resolve } from 'node:path';
import { UserError } from '#grading';
import { InferencePool } from '#inference';
import { Analyst } from './analysis/analyst.ts';
import { openDatabase } from './db/database.ts';
import { startApollo } from './graphql/apollo.ts';
import { createApp } from './http/app.ts';
import { checkedPublicUrl } from './http/origins.ts';
import { gradingQueue } from './jobs/grade-image.ts';
import { setUpLink } from './services/accounts/invitations.ts';
import { Sessions } from './services/accounts/sessions.ts';
import { clearUnfinishedArchives } from './services/archive/restore.ts';
import { installProtocols } from './services/catalogue.ts';
import { installShippedModels } from './services/models/store.ts';
import { type AlertSettings, channelsOf } from './services/monitor/channels.ts';
import { startNotifier } from './services/monitor/notifier.ts';
import { Memory } from './services/remember.ts';
import { clearUnfinishedImports } from './services/scores/imports.ts';
import { type Running, starting } from './starting.ts';
import { adminTokenOf } from './storage/admin-token.ts';
import { lockDataFolder } from './storage/data-folder.ts';
import { openStore, type Whereabouts } from './storage/open-store.ts';
import { PictureCache } from './storage/picture-cache.ts';

export interface ServerOptions extends Whereabouts {
  port: number;
  host: string;
  /** False leaves the queue to workers. */
  grading?: boolean;
  /** Where alerts go out to. By default nowhere. */
  alerts?: AlertSettings;
  /** The address at which people reach the server, such as a proxy's. */
  publicUrl?: string;
  /** GraphQL and BrAPI requests a minute, for each person. */
  rateLimit?: number;
}

export interface Server extends Running {
  url: string;
  /** Makes the first admin. Absent once there is one. */
  setUpLink?: string | null;
}

const DRAIN_MS = 5000;
/** Long enough for the largest scan on a slow network. */
const UPLOAD_TIMEOUT_MS = 3_600_000;

async function listen(http: HttpServer, { host, port }: ServerOptions): Promise<string> {
  await once(http.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE')
      throw new UserError(`Port ${port} is in use. Give another --port.`);
    throw new UserError(`Cannot listen on ${host}, port ${port}: ${error.message}`);
  });
  const name = ['0.0.0.0', '::'].includes(host) ? 'localhost' : isIPv6(host) ? `[${host}]` : host;
  return `http://${name}:${(http.address() as AddressInfo).port}`;
}

async function stopListening(http: HttpServer): Promise<void> {
  const impatience = setTimeout(() => http.closeAllConnections(), DRAIN_MS);
  await new Promise((done) => http.close(done));
  clearTimeout(impatience);
}

export function startServer(options: ServerOptions): Promise<Server> {
  return starting(async (onClose) => {
    const data = resolve(options.data);
    const channels = channelsOf(options.alerts ?? {});
    const publicUrl = options.publicUrl ? checkedPublicUrl(options.publicUrl) : undefined;
    const lock = await lockDataFolder(data);
    onClose(lock.release);
    const { db, turns, close } = await openDatabase(join(data, 'postgres'), options.databaseUrl);
    onClose(close);
    const { files, sharedSecret, shipped } = await turns.take('start', async () => {
      const store = await openStore(db, { ...options, data });
      await installProtocols(db);
      return { ...store, shipped: await installShippedModels(db, store.files) };
    });
    await turns.takeIfFree('scores', () => clearUnfinishedImports(db));
    await turns.takeIfFree('archives', () => clearUnfinishedArchives(db));

    const [pool, analyst] = [new InferencePool(), new Analyst()];
    onClose(() => Promise.all([pool.close(), analyst.close()]));
    const queue = gradingQueue(db, files, pool);
    onClose(() => queue.stop());
    const pictures = new PictureCache(join(data, 'cache'));
    const apollo = await startApollo();
    onClose(() => apollo.stop());

    const memory = new Memory();
    const resources = {
      memory,
      db,
      turns,
      files,
      pictures,
      pool,
      analyst,
      queue,
      shipped,
      publicUrl,
    };
    const adminToken = await adminTokenOf(data);
    const secret = sharedSecret ?? adminToken;
    const gate = { adminToken, secret, sessions: new Sessions(db, secret) };
    const app = createApp(resources, apollo, gate, options);
    const http = createServer({ requestTimeout: UPLOAD_TIMEOUT_MS }, app);
    const url = await listen(http, options);
    onClose(() => stopListening(http));
    await lock.announce(url);
    if (options.grading !== false) queue.start();
    onClose(startNotifier(resources, channels, publicUrl ?? url));
    return { url, setUpLink: await setUpLink(db, secret, publicUrl ?? url) };
  });
}
