import { UserError } from '#grading';
import type { Layout, Slot } from './layout.ts';

const RANGE = /(?<![\d.])([01])\s*(?:[-–_]|to|a)\s*(\d+)(?![\d.]|\s*(?:d|h))/i;
const SIZE = /(?<![a-z])([cm]m[2²]?|px|pixels)(?![a-z])/i;

/** What a header says that its scores are in, or why they are of no use. */
function statedBy(header: string, highestGrade: number): 'severity' | 'grade' | UserError | null {
  if (/%|percent|pct/i.test(header)) return 'severity';
  const [, lowest, highest] = RANGE.exec(header) ?? [];
  if (Number(highest) === 100) return 'severity';
  if (Number(highest) === highestGrade) return 'grade';
  if (highest === '1') return new UserError(`"${header}" holds proportions. Multiply them by 100.`);
  if (highest)
    return new UserError(
      `"${header}" is on a scale of ${lowest} to ${highest}, but grades here run from 0 to ${highestGrade}.`,
    );
  return SIZE.test(header)
    ? new UserError(
        `"${header}" is a size, not a share of the leaf. Give a percentage, or say that it is a diameter.`,
      )
    : null;
}

/** A unit in a header outranks its name: "Score (%)" is a severity, and "Severity (0-5)" a grade. */
export function withStatedUnits(
  { slots, headers, warnings }: Layout,
  highestGrade: number,
  otherScale = '',
): Slot[] {
  return slots.map(({ columns: { value, ...scores }, spread }) => {
    const columns: Slot['columns'] = { value };
    const faults: string[] = [];
    for (const named of ['severity', 'grade'] as const) {
      const column = scores[named];
      if (column === undefined) continue;
      const stated = statedBy(spread?.rest ?? headers[column] ?? '', highestGrade) ?? named;
      if (stated instanceof UserError) faults.push(stated.message);
      else columns[stated] ??= column;
    }
    const [fault] = faults;
    if (fault && (columns.severity ?? columns.grade ?? value) === undefined)
      throw new UserError(/scale/.test(fault) && otherScale ? `${fault} ${otherScale}.` : fault);
    if (fault) warnings.push(`A column was not read: ${fault}`);
    return { columns, spread };
  });
}
