export { isLoopback } from './http/origins.ts';
export { type Server, type ServerOptions, startServer } from './server.ts';
export type { Restored } from './services/archive/restore.ts';
export type { Running } from './starting.ts';
export { adminTokenOf } from './storage/admin-token.ts';
export { runningServer } from './storage/data-folder.ts';
export type { Whereabouts } from './storage/open-store.ts';
export { startWorker } from './worker.ts';
