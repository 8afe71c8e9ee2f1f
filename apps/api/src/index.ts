export { isLoopback } from './http/origins.ts';
export { type Server, type ServerOptions, startServer } from './server.ts';
export type { Restored } from './services/archive/restore.ts';
export { adminTokenOf } from './storage/admin-token.ts';
export { runningServer } from './storage/data-folder.ts';
