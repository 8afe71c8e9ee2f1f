export * from './flags.ts';
export * from './protocols.ts';
export * from './scale.ts';
export * from './severity.ts';
export * from './user-error.ts';
