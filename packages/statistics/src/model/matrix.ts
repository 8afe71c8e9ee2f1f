// A fit does thousands of operations on matrices of a few rows each, so these are bare arrays.

export type Vector = number[];
export type Matrix = Vector[];

/** Negative zero is no integer, so the engine stores doubles from the start and never converts. */
export function zeros(length: number): Vector {
  return new Array<number>(length).fill(-0);
}

export function zeroMatrix(rows: number, columns = rows): Matrix {
  const blank = zeros(columns);
  const matrix: Matrix = new Array(rows);
  for (let i = 0; i < rows; i++) matrix[i] = blank.slice();
  return matrix;
}

export function matrixOf<Row, Column>(
  rows: readonly Row[],
  columns: readonly Column[],
  entry: (row: Row, column: Column) => number,
): Matrix {
  const matrix = zeroMatrix(rows.length, columns.length);
  for (let i = 0; i < rows.length; i++) {
    for (let j = 0; j < columns.length; j++) matrix[i]![j] = entry(rows[i]!, columns[j]!);
  }
  return matrix;
}

export function dot(a: Vector, b: Vector): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i]! * b[i]!;
  return total;
}

export function minus(a: Vector, b: Vector): Vector {
  return a.map((value, i) => value - b[i]!);
}

/** Adds `factor` times `source` to `target`, in place. */
export function addTo(target: Vector, source: Vector, factor = 1): void {
  for (let i = 0; i < source.length; i++) target[i]! += factor * source[i]!;
}

export function addMatrixTo(target: Matrix, source: Matrix, factor = 1): void {
  for (let i = 0; i < source.length; i++) addTo(target[i]!, source[i]!, factor);
}

/** Adds `factor` times the outer product of `vector` with itself, in place. */
export function addOuterTo(target: Matrix, vector: Vector, factor = 1): void {
  for (let i = 0; i < vector.length; i++) addTo(target[i]!, vector, factor * vector[i]!);
}

export function apply(matrix: Matrix, vector: Vector): Vector {
  const result = zeros(matrix.length);
  for (let i = 0; i < matrix.length; i++) result[i] = dot(matrix[i]!, vector);
  return result;
}

export function quadratic(matrix: Matrix, vector: Vector): number {
  let total = 0;
  for (let i = 0; i < vector.length; i++) total += vector[i]! * dot(matrix[i]!, vector);
  return total;
}

export function multiply(a: Matrix, b: Matrix): Matrix {
  const product = zeroMatrix(a.length, b[0]?.length ?? 0);
  for (let i = 0; i < a.length; i++) {
    const row = a[i]!;
    const target = product[i]!;
    for (let k = 0; k < row.length; k++) {
      const factor = row[k]!;
      if (factor === 0) continue;
      const source = b[k]!;
      for (let j = 0; j < target.length; j++) target[j]! += factor * source[j]!;
    }
  }
  return product;
}

export function transpose(matrix: Matrix): Matrix {
  return matrixOf([...(matrix[0] ?? []).keys()], matrix, (j, row) => row[j]!);
}

export function traceOfProduct(a: Matrix, b: Matrix): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) {
    const row = a[i]!;
    for (let j = 0; j < row.length; j++) total += row[j]! * b[j]![i]!;
  }
  return total;
}

export function submatrix(matrix: Matrix, indices: readonly number[]): Matrix {
  return matrixOf(indices, indices, (i, j) => matrix[i]![j]!);
}

/** One step of Goodnight's sweep. Sweeping every row inverts the matrix. */
function sweep(matrix: Matrix, k: number): void {
  const pivotRow = matrix[k]!;
  const pivot = pivotRow[k]!;
  pivotRow[k] = 1;
  for (let j = 0; j < pivotRow.length; j++) pivotRow[j]! /= pivot;
  for (const row of matrix) {
    const factor = row[k]!;
    if (row === pivotRow || factor === 0) continue;
    row[k] = 0;
    addTo(row, pivotRow, -factor);
  }
}

/** Inverts a symmetric matrix, or returns null if it is not positive definite. */
export function invert(matrix: Matrix): { inverse: Matrix; logDeterminant: number } | null {
  const inverse = matrix.map((row) => row.slice());
  let logDeterminant = 0;
  for (let k = 0; k < matrix.length; k++) {
    const pivot = inverse[k]![k]!;
    if (!(pivot > 1e-13 * Math.abs(matrix[k]![k]!))) return null;
    logDeterminant += Math.log(pivot);
    sweep(inverse, k);
  }
  return { inverse, logDeterminant };
}

/** The rows of a cross-product matrix of order 1 or more that earlier rows do not determine. */
export function independentRows(matrix: Matrix): number[] {
  const work = matrix.map((row) => row.slice());
  const independent: number[] = [];
  for (let k = 0; k < matrix.length; k++) {
    if (work[k]![k]! <= 1e-9 * Math.max(1, matrix[k]![k]!)) continue;
    independent.push(k);
    sweep(work, k);
  }
  return independent;
}
