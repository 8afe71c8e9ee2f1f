import type { Layout, Measure, Slot } from './layout.ts';
import { type Cell, columnLetter, textOf } from './sheet.ts';
import { flagOf, hasDecimalComma, mayBeThousands, numberOf } from './values.ts';

/** A cell that cannot be read. `row` counts from 1 and `column` is a letter, as in a spreadsheet. */
export interface Problem {
  row: number;
  column: string;
  header: string;
  message: string;
}

export function problemText({ row, column, header, message }: Problem): string {
  return `row ${row}, column ${column}${header && ` (${header})`}: ${message}.`;
}

export interface CellRules {
  highestGrade: number;
  otherScale?: string;
  valueIsPercent: boolean;
  /** Whether a severity or grade that cannot be read is passed over, as when neither is analysed. */
  onlyValueMatters: boolean;
}

type Measures = Record<Measure, number | null>;

/** Reads the cells of one row after another, and keeps a list of those that it could not. */
export class CellReader {
  readonly problems: Problem[] = [];
  /** Cells such as #DIV/0!, which count as missing. */
  formulaErrors = 0;
  private cells: Cell[] = [];
  private rowNumber = 0;
  private readonly layout: Layout;
  private readonly rules: CellRules;
  private readonly commaIsDecimal: boolean;
  private readonly percentColumns = new Map<number, boolean>();

  constructor(layout: Layout, rules: CellRules) {
    this.layout = layout;
    this.rules = rules;
    const values = layout.slots.flatMap(({ columns }) => columns.value ?? []);
    this.commaIsDecimal =
      rules.valueIsPercent ||
      layout.sheet.rows.some((row) => values.some((column) => hasDecimalComma(row[column])));
  }

  moveTo(cells: Cell[], rowNumber: number): void {
    this.cells = cells;
    this.rowNumber = rowNumber;
  }

  at(column: number | undefined): Cell {
    return column === undefined ? null : (this.cells[column] ?? null);
  }

  complain(column: number | undefined, message: string): null {
    const header = this.layout.headers[column ?? 0] ?? '';
    this.problems.push({ row: this.rowNumber, column: columnLetter(column ?? 0), header, message });
    return null;
  }

  private reject(column: number | undefined, fault: string): null {
    return this.complain(column, `"${textOf(this.at(column)).slice(0, 40)}" ${fault}`);
  }

  number(column: number | undefined): number | null {
    if (column === undefined) return null;
    const value = numberOf(this.at(column));
    if (value === null && textOf(this.at(column)).startsWith('#')) this.formulaErrors++;
    return value === null || Number.isFinite(value)
      ? value
      : this.reject(column, 'is not a number');
  }

  day(column: number | undefined): number | null {
    const text = textOf(this.at(column));
    const labelled = /^(?:dpi|dai|day|d)?\s*(\d+)\s*(?:dpi|dai|days?|d)?$/i.exec(text);
    return labelled ? Number(labelled[1]) : this.number(column);
  }

  flag(column: number | undefined): boolean {
    if (column === undefined) return false;
    return (flagOf(this.at(column)) ?? this.reject(column, 'is neither yes nor no')) === true;
  }

  private showsPercent(column = 0): boolean {
    const shows =
      this.percentColumns.get(column) ??
      this.layout.sheet.rows.some((row) => /^[\d.]+%$/.test(textOf(row[column])));
    this.percentColumns.set(column, shows);
    return shows;
  }

  private percent(column: number | undefined): number | null {
    const value = this.number(column);
    const isFraction =
      typeof this.at(column) === 'number' && value !== null && value > 0 && value <= 1;
    if (isFraction && this.showsPercent(column))
      return this.reject(
        column,
        `could be ${value}% or ${Number((100 * value).toPrecision(12))}%, among cells that are formatted as percent`,
      );
    if (value === null || (value >= 0 && value <= 100)) return value;
    return this.reject(column, 'is outside 0 to 100%');
  }

  private grade(column: number | undefined): number | null {
    const { highestGrade, otherScale } = this.rules;
    const value = this.number(column);
    if (value === null || (Number.isInteger(value) && value >= 0 && value <= highestGrade)) {
      return value;
    }
    const fault = `is not a whole grade from 0 to ${highestGrade}`;
    return this.reject(column, otherScale ? `${fault}. ${otherScale}` : fault);
  }

  private value(column: number | undefined): number | null {
    if (column === undefined) return null;
    if (this.rules.valueIsPercent) return this.percent(column);
    if (this.commaIsDecimal || !mayBeThousands(this.at(column))) return this.number(column);
    return this.reject(column, 'could have a decimal or a thousands comma. Write it without one');
  }

  measures({ columns }: Slot): Measures {
    const value = this.value(columns.value);
    const earlier = this.problems.length;
    const severity = this.percent(columns.severity);
    const grade = severity === null ? this.grade(columns.grade) : null;
    if (this.rules.onlyValueMatters) this.problems.length = earlier;
    return { severity, grade, value };
  }
}
