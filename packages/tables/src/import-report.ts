import type { Problem } from './cells.ts';
import type { Outline } from './layout.ts';

/** What an import would do, or did. With an obstacle or a problem, it does nothing. */
export interface ImportReport {
  /** Null in a preview, and where nothing was new. */
  id: string | null;
  outline: Outline;
  obstacle: { message: string; lacksColumns: boolean } | null;
  problems: Problem[];
  problemCount: number;
  warnings: string[];
  /** Scores that are new, that the experiment has already, and that are blank. */
  added: number;
  repeated: number;
  blank: number;
  /** Such as "0 to 85%". */
  ranges: string[];
  cultivars: number;
  replicates: number;
  days: number[];
  batches: { batch: string | null; isolate: string | null; isNew: boolean }[];
}
