import type { Obstacle } from './result.ts';

/** Codes are stable. Messages may be reworded. */
export type NoteCode =
  | Obstacle
  | 'no-data'
  | 'batch-withheld'
  | 'batch-overridden'
  | 'unvalidated'
  | 'controls-not-judged'
  | 'check-missing'
  | 'immune-apart'
  | 'immune-check'
  | 'disconnected'
  | 'linked-by-checks'
  | 'batch-variation-unknown'
  | 'few-trials'
  | 'missing-isolate'
  | 'isolate-interaction'
  | 'single-replicate'
  | 'identical-leaves'
  | 'repeated-leaves'
  | 'singular'
  | 'extreme-replicates'
  | 'saturated'
  | 'leaf-size'
  | 'mixed-models'
  | 'mixed-days'
  | 'other-days'
  | 'no-day'
  | 'stray-mock'
  | 'several-checks'
  | 'grades-only'
  | 'grades-left-out'
  | 'incomplete-course'
  | 'untracked-leaves'
  | 'falling-severity'
  | 'repeatability'
  | 'few-cultivars'
  | 'susceptibility-scale';

export interface Note<Code extends string = NoteCode> {
  code: Code;
  /** A `blocker` stops some test, a `warning` could change a decision, and `info` explains. */
  level: 'blocker' | 'warning' | 'info';
  message: string;
  /** What would put it right. */
  fix: string | null;
  /** The cultivars concerned, where it is not all of them. */
  cultivars: string[];
}

function noteAt(level: Note['level']) {
  return <Code extends string = NoteCode>(
    code: Code,
    message: string,
    fix: string | null = null,
    cultivars: string[] = [],
  ): Note<Code> => ({ code, level, message, fix, cultivars });
}

export const blocker = noteAt('blocker');
export const warning = noteAt('warning');
export const info = noteAt('info');

const LEVELS: Note['level'][] = ['blocker', 'warning', 'info'];

/** The gravest first, and once each, although several groups may raise the same note. */
export function arrangeNotes(notes: Note[]): Note[] {
  const distinct = new Map<string, Note>();
  for (const note of notes) {
    const earlier = distinct.get(note.message);
    if (earlier) earlier.cultivars.push(...note.cultivars);
    else distinct.set(note.message, { ...note, cultivars: [...note.cultivars] });
  }
  return [...distinct.values()].sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}
