export * from './input.ts';
export type { Note, NoteCode } from './notes.ts';
export type * from './result.ts';
