import type { Request } from 'express';
import { MEASURES, type Measure, observationId, variableId } from '../services/brapi/ids.ts';
import type { Remarks, Stored } from '../services/brapi/scores.ts';
import { type Cell, cellIdOf } from '../services/brapi/sheet.ts';
import type { Study } from '../services/brapi/studies.ts';
import { daysLater } from '../services/dates.ts';
import { matching, paged } from './envelope.ts';
import { namesOf, PLACE_FILTERS, type Place } from './units.ts';
import { measuredIn, variableOf } from './variables.ts';

type Replicates = Omit<Place, 'leaf'>[];
type Row = Place & { cell: Cell };
type Value = Row & { measure: Measure; remarks?: Remarks };

const valueText = (value: number | null, none: string) =>
  value === null ? none : String(Number(value.toFixed(4)));
const shown = ({ cell }: Row, measure: Measure) =>
  cell.status === 'excluded' ? null : cell.values[measure];

/** Noon, which is the same date in nearly every zone. With no inoculation date, when it was graded. */
function timeStampOf({ replicate: { date }, cell: { dpi, graded } }: Row): string | null {
  return date && dpi !== null
    ? `${daysLater(date, dpi)}T12:00:00Z`
    : (graded?.at.toISOString() ?? null);
}

function idOf({ replicate, leaf }: Place, dpi: number | null, measure: Measure): string {
  return observationId({ replicateId: replicate.id, leaf: leaf?.number ?? null, dpi, measure });
}

function identified(place: Place, dpi: number | null, measure: Measure) {
  const { observationVariableDbId, observationVariableName } = variableOf(
    measure,
    place.sheet.experiment.protocol,
  );
  return {
    observationDbId: idOf(place, dpi, measure),
    ...namesOf(place),
    observationVariableDbId,
    observationVariableName,
  };
}

function rowsOf(replicates: Replicates): Row[] {
  return replicates.flatMap((own) =>
    own.replicate.leaves.flatMap((leaf) => leaf.cells.map((cell) => ({ ...own, leaf, cell }))),
  );
}

/** What was never read has no observation. One that a client posted comes back on its unit, with its references. */
export function valuesAsked(request: Request, replicates: Replicates): Value[] {
  const sheets = [...new Set(replicates.map(({ sheet }) => sheet))];
  const posts = new Map(
    sheets.flatMap(({ posted }) =>
      [...posted.values()].map((own) => [cellIdOf(own), own] as const),
    ),
  );
  const all = rowsOf(replicates).flatMap((row) =>
    MEASURES.filter((measure) => row.cell.values[measure] !== null).map((measure): Value => {
      const posted = posts.get(idOf(row, row.cell.dpi, measure));
      return {
        ...row,
        measure,
        leaf: posted?.whole ? null : row.leaf,
        remarks: posted?.remarks as Remarks,
      };
    }),
  );
  return matching<Value>(request, all, {
    ...PLACE_FILTERS,
    observationDbId: (value) => idOf(value, value.cell.dpi, value.measure),
    observationVariableDbId: ({ measure, sheet }) => variableId(measure, sheet.experiment.protocol),
  });
}

export function observationOf(value: Value) {
  const { cell, measure, remarks } = value;
  return {
    ...identified(value, cell.dpi, measure),
    value: valueText(shown(value, measure), 'NA'),
    observationTimeStamp: remarks?.observationTimeStamp ?? timeStampOf(value),
    collector: cell.graded?.by ?? null,
    externalReferences: remarks?.externalReferences ?? [],
    additionalInfo: {
      dpi: cell.dpi?.toString(),
      status: cell.status,
      exclusionReason: cell.reading?.exclusion?.reason,
      modelVersion: cell.reading?.modelVersion ?? undefined,
    },
  };
}

export function receiptOf({ sheet, replicate, posted }: Stored) {
  const { whole, leaf, dpi, measure, value, remarks } = posted;
  return {
    ...identified({ sheet, replicate, leaf: whole ? null : { number: leaf } }, dpi, measure),
    value: valueText(value, 'NA'),
    ...remarks,
  };
}

/** The standard lists the columns up to `rep`. The rest tell one day, and one kind of gap, from another. */
const COLUMNS: Record<string, (row: Row) => unknown> = {
  observationTimeStamp: timeStampOf,
  studyDbId: (row) => namesOf(row).studyDbId,
  studyName: (row) => namesOf(row).studyName,
  germplasmDbId: (row) => namesOf(row).germplasmDbId,
  germplasmName: (row) => namesOf(row).germplasmName,
  observationUnitDbId: (row) => namesOf(row).observationUnitDbId,
  observationUnitName: (row) => namesOf(row).observationUnitName,
  rep: ({ replicate }) => replicate.block,
  batch: ({ replicate }) => replicate.trial,
  isolate: ({ replicate }) => replicate.isolate,
  leaf: ({ leaf }) => leaf?.number,
  dpi: ({ cell }) => cell.dpi,
  status: ({ cell }) => cell.status,
  exclusionReason: ({ cell }) => cell.reading?.exclusion?.reason,
};

/** A row for each leaf on each day, those that were planned and never read included. */
export function tableOf(request: Request, studies: Study[], replicates: Replicates) {
  const variables = measuredIn(studies);
  const rows = matching<Row>(request, rowsOf(replicates), PLACE_FILTERS);
  const { metadata, result } = paged(request.query, rows, (row) => [
    ...Object.values(COLUMNS).map((read) => String(read(row) ?? '')),
    ...variables.map(({ observationVariableDbId: id }) => {
      const measure = MEASURES.find((own) => variableId(own, row.sheet.experiment.protocol) === id);
      return valueText(measure ? shown(row, measure) : null, '');
    }),
  ]);
  const observationVariables = variables.map(
    ({ observationVariableDbId, observationVariableName }) => ({
      observationVariableDbId,
      observationVariableName,
    }),
  );
  return { metadata, result: { headerRow: Object.keys(COLUMNS), observationVariables, ...result } };
}
