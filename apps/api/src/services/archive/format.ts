import { inflateRawSync } from 'node:zlib';
import { z } from 'zod';
import {
  EXCLUSION_REASONS,
  FLAGS,
  MAX_DROPLETS,
  MAX_SPORULATION,
  REACTIONS,
  TRAITS,
} from '#grading';
import * as enums from '../../generated/prisma/enums.ts';
import { QUESTIONS } from '../intake/question.ts';
import { MAX_DPI, MAX_NAME } from '../names.ts';
import { COLUMN_TYPES, LEVELS } from '../rows/columns.ts';

/** Rises when an older leafgrade could no longer read an archive rightly. */
export const FORMAT = 1;
export const MANIFEST = 'manifest.json';

export const ARCHIVE_LIMITS = {
  bytes: 100e9,
  /** Unpacked over packed. */
  expansion: 100,
  files: 200_000,
  jsonBytes: 64 * 2 ** 20,
  rowsInTable: 2_000_000,
} as const;

const MAX_MASK_SIDE = 4096;

const text = z.string().max(100_000);
const name = z.string().trim().min(1).max(MAX_NAME);
const count = z.int32().min(0);
/** A photo may be taken somewhat after the last day that a plan can have. */
const day = z
  .int()
  .min(0)
  .max(2 * MAX_DPI);
const percent = z.number().min(0).max(100);
const size = z.number().min(0).max(1e12);
const date = z.iso.date();
const moment = z.iso.datetime({ offset: true });
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const keysOf = (table: object) => z.enum(Object.keys(table));
const box = z.object({ x: z.int32(), y: z.int32(), width: count, height: count });
const point = { x: z.number(), y: z.number() };
const slope = { across: z.number(), down: z.number() };

const protocol = z.object({
  name,
  version: count,
  title: name,
  crop: name.nullable(),
  diseases: name.array(),
  staged: z.literal(true).optional(),
  gradeLimits: percent.array(),
  trait: z.enum(TRAITS),
  unit: z.enum(['leaf', 'leaflet']),
  controls: z.object({
    susceptibleAtLeast: percent,
    resistantAtMost: percent,
    mockAtMost: percent,
  }),
  assay: z.object({
    method: z.enum(['droplet', 'spray']),
    replicates: count,
    leaves: count,
    dpi: day.nullable(),
    sporesPerMl: size.nullable(),
    volumeMicrolitres: size.nullable(),
    side: z.enum(['upper', 'under']).nullable(),
  }),
});

const leavesEach = z.int().min(1).max(200);
const plan = z.object({
  seed: count,
  isolates: name.array().max(50),
  mock: z.boolean(),
  replicates: z.int().min(1).max(50),
  leaves: leavesEach,
  droplets: z.int().min(1).max(MAX_DROPLETS),
  days: day.array().min(1).max(60),
  dates: date.array().min(1).max(5000),
  perBatch: count.nullable(),
});

export const ManifestSchema = z.object({
  leafgradeArchive: z.literal(FORMAT),
  writtenBy: name,
  experiment: z.object({
    name,
    owner: name.nullable(),
    plan: plan.nullable(),
    generated: z.boolean(),
    restricted: z.boolean(),
    createdAt: moment,
    lockedAt: moment.nullable(),
    lockedBy: name.nullable(),
    modelSha256: sha256,
    protocol,
  }),
  /** The number of rows in each table. */
  rows: z.record(z.string(), count.max(ARCHIVE_LIMITS.rowsInTable)),
  /** The SHA-256 of each other file. */
  files: z.record(z.string(), sha256),
});
export type Manifest = z.infer<typeof ManifestSchema>;

/** Postgres spells bytes in hexadecimal. */
function maskUnpacks({ cells, width, height }: { cells: string; width: number; height: number }) {
  try {
    const packed = Buffer.from(cells.slice(2), 'hex');
    return inflateRawSync(packed, { maxOutputLength: width * height }).length === width * height;
  } catch {
    return false;
  }
}

function holdsCells(json: string): boolean {
  try {
    const isRow = (row: unknown[]) =>
      row.every((cell) => cell === null || typeof cell !== 'object');
    return JSON.parse(json).every(isRow);
  } catch {
    return false;
  }
}

/** In an order in which they can be stored. */
export const TABLES = [
  'Cultivar',
  'Isolate',
  'Entry',
  'Inoculation',
  'Replicate',
  'Image',
  'ScoreImport',
  'Leaf',
  'Observation',
  'Grade',
  'Mask',
  'Exclusion',
  'Change',
  'Validation',
  'ValidationScore',
  'Snapshot',
  'SnapshotPage',
] as const;
export type TableName = (typeof TABLES)[number];

export function rowsInPage(table: TableName): number {
  return { SnapshotPage: 1, Mask: 200, Grade: 500 }[table as string] ?? 2000;
}

export const pagePath = (table: TableName, page: number): string =>
  `tables/${table}/${page + 1}.json`;

/** Translates a reference to a row. Undefined where there is no such row. */
export type Renumber = (table: TableName, id: number) => number | undefined;

/**
 * Everything that an archive's rows may hold. In an archive a row is known by its place in its
 * table, from 1, so no reference in one can lead outside it.
 */
export function rowSchemas(renumber: Renumber): Record<TableName, z.ZodObject> {
  const ref = (table: TableName) =>
    count.transform((id) => renumber(table, id)).pipe(z.number(`it is no row of ${table}`));
  /** For what the database keeps no check on, and so may be gone. */
  const looseRef = (table: TableName) => count.transform((id) => renumber(table, id) ?? null);
  const refs = (table: TableName) =>
    count.array().transform((ids) => ids.flatMap((id) => renumber(table, id) ?? []));
  const side = z.enum(enums.LeafSide);
  const maskSide = z.int().min(1).max(MAX_MASK_SIDE);
  const column = z.object({
    key: name,
    name,
    type: z.enum(COLUMN_TYPES),
    unit: name.nullable(),
    description: text,
  });
  return {
    Cultivar: z.object({ name }),
    Isolate: z.object({ name }),
    Entry: z.object({
      cultivarId: ref('Cultivar'),
      role: z.enum(enums.CheckRole).nullable(),
      decision: z.enum(enums.Decision).nullable(),
      note: text.nullable(),
    }),
    Inoculation: z.object({
      isolateId: ref('Isolate').nullable(),
      date: date.nullable(),
      batchName: text.nullable(),
      plannedBatch: count.nullable(),
      method: z.enum(enums.InoculationMethod).nullable(),
      sporesPerMl: size.nullable(),
      volumeMicrolitres: size.nullable(),
      side: side.nullable(),
      controlsOverride: text.nullable(),
    }),
    Replicate: z.object({
      inoculationId: ref('Inoculation'),
      cultivarId: ref('Cultivar'),
      block: text,
      planned: z.boolean(),
      position: count.nullable(),
      labelCode: z
        .string()
        .regex(/^[0-9A-Z]{1,20}$/)
        .nullable(),
      leavesExpected: leavesEach.nullable(),
    }),
    Image: z.object({
      sha256,
      path: text,
      hints: z
        .object({
          isolate: name,
          date,
          dpi: day,
          side,
          pattern: text,
          cultivar: name.array(),
          replicate: name.array(),
          layout: text,
          takenAt: z.iso.datetime({ local: true }),
        })
        .partial(),
      choice: z
        .object({
          replicateIds: refs('Replicate'),
          layout: text,
          dpi: day,
          side,
          adds: z.boolean(),
          replaces: looseRef('Image'),
        })
        .partial(),
      labels: z
        .object({
          ...point,
          sideMm: size,
          code: text.nullable(),
          onSheet: size,
          pixelsPerMm: size,
          ...slope,
        })
        .array(),
      replicateIds: refs('Replicate'),
      placedBy: z.enum(enums.PlacedBy).nullable(),
      takenBy: name.nullable(),
      takenAt: z.iso.datetime({ local: true }).nullable(),
      dpi: day.nullable(),
      side: side.nullable(),
      width: count.nullable(),
      height: count.nullable(),
      pixelsPerMm: z.number().positive().nullable(),
      perspective: z.object({ ...point, ...slope }).nullable(),
      scaleSource: z.enum(enums.ScaleSource).nullable(),
      state: z.enum(enums.ImageState),
      message: text.nullable(),
      question: z
        .object({ about: z.enum(QUESTIONS), rivalId: looseRef('Image').optional() })
        .nullable(),
      createdAt: moment,
      withdrawnAt: moment.nullable(),
      replacedById: ref('Image').nullable(),
    }),
    ScoreImport: z.object({
      fileName: name,
      source: sha256,
      settings: sha256,
      author: name,
      createdAt: moment,
      state: z.enum(['DONE', 'UNDONE']),
      readings: count,
      reliesOn: refs('ScoreImport'),
      undoneBy: name.nullable(),
    }),
    Leaf: z.object({ replicateId: ref('Replicate'), name: text.nullable() }),
    Observation: z.object({
      leafId: ref('Leaf'),
      imageId: ref('Image').nullable(),
      importId: ref('ScoreImport').nullable(),
      position: count.nullable(),
      dpi: day.nullable(),
      removed: z.boolean(),
      version: count.max(1e9),
      reviewedBy: name.nullable(),
      sites: z
        .object({ reaction: z.enum(REACTIONS), sporulation: count.max(MAX_SPORULATION).nullable() })
        .array()
        .max(MAX_DROPLETS)
        .nullable(),
      currentGradeId: ref('Grade').nullable(),
      measuredGradeId: ref('Grade').nullable(),
      modelGradeId: ref('Grade').nullable(),
    }),
    Grade: z.object({
      observationId: ref('Observation'),
      source: z.enum(enums.GradeSource),
      painted: z.boolean(),
      author: name.nullable(),
      modelSha256: sha256.nullable(),
      createdAt: moment,
      severityPercent: percent.nullable(),
      grade: count.nullable(),
      lesionDiameterMm: size.nullable(),
      box: box.nullable(),
      leafPixels: count.nullable(),
      lesionPixels: count.nullable(),
      pixelsByDisease: z.record(name, count).nullable(),
      lesions: z
        .object({
          ...point,
          pixels: count,
          disease: name.optional(),
          limitedByMargin: z.boolean(),
          limitedByLesion: z.boolean(),
        })
        .array()
        .nullable(),
      shape: z
        .object({ ...point, size, outline: z.tuple([z.number(), z.number()]).array().max(64) })
        .nullable(),
      uncertainty: size.nullable(),
      diagnosis: name.nullable(),
      confidence: size.nullable(),
      flags: keysOf(FLAGS).array(),
    }),
    Mask: z
      .object({
        gradeId: ref('Grade'),
        window: box,
        diseases: name.array().max(100),
        width: maskSide,
        height: maskSide,
        cells: z.string().regex(/^\\x[0-9a-f]*$/),
      })
      .refine(maskUnpacks, 'its cells do not unpack to its size'),
    Exclusion: z.object({
      leafId: ref('Leaf'),
      observationId: ref('Observation'),
      reason: keysOf(EXCLUSION_REASONS),
      note: text.nullable(),
      fromDpi: z.int32().nullable(),
      toDpi: z.int32().nullable(),
    }),
    // Without `patches`: reverting writes them to whichever rows they name.
    Change: z.object({
      imageId: looseRef('Image').nullable(),
      leafIds: refs('Leaf'),
      author: name,
      createdAt: moment,
      summary: text,
      revertedBy: name.nullable(),
    }),
    Validation: z.object({
      modelSha256: sha256,
      rater: name,
      createdAt: moment,
      finishedAt: moment.nullable(),
    }),
    ValidationScore: z.object({
      validationId: ref('Validation'),
      observationId: ref('Observation'),
      gradeId: ref('Grade'),
      modelPercent: percent,
      personPercent: percent.nullable(),
    }),
    Snapshot: z.object({
      name,
      key: text,
      author: name,
      createdAt: moment,
      leafRows: count,
      sha256,
      columns: z.record(z.enum(LEVELS), column.array().min(1).max(500)),
    }),
    SnapshotPage: z.object({
      snapshotId: ref('Snapshot'),
      level: z.enum(LEVELS),
      number: count,
      cells: z.string().refine(holdsCells, 'it is not a list of rows'),
    }),
  };
}
