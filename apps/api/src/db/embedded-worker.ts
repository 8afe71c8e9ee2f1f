import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { openSyncingPglite } from './pglite.ts';

const database = await openSyncingPglite(workerData);

let last: Promise<unknown> = Promise.resolve();
function inTurn(step: () => unknown): void {
  last = last.then(step);
}

function serve(connection: MessagePort): void {
  // Postgres would have ended the previous connection's transaction; PGlite does not know of it.
  inTurn(() => database.isInTransaction() && database.exec('ROLLBACK'));
  const onRawData = (reply: Uint8Array) => connection.postMessage(reply.slice());
  connection.on('message', (request: Uint8Array) =>
    inTurn(() => database.execProtocolRawStream(request, { onRawData })),
  );
}

parentPort?.on('message', (message: MessagePort | 'close') => {
  if (message !== 'close') return serve(message);
  inTurn(async () => {
    await database.close();
    parentPort?.close();
  });
});
parentPort?.postMessage('ready');
