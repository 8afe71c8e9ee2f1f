import { sum } from '../collections.ts';
import type { Term } from '../result.ts';
import { type Design, kernelOf, type Layout, stratumIndicators } from './design.ts';
import type { Matrix, Vector } from './matrix.ts';
import { addOuterTo, addTo, dot, independentRows, zeroMatrix } from './matrix.ts';

/** A layout's share of a model. */
export interface Part {
  layout: Layout;
  /** The block effect that each unit has, or -1 for a reference block. */
  columns: number[];
  /** X′: the cultivar's own fixed effects. Empty where cultivars are random. */
  indicators: Matrix;
  /** One for each of the model's terms. */
  kernels: Matrix[];
}

export interface Model {
  design: Design;
  cultivars: 'fixed' | 'random';
  /** The residual comes first. */
  terms: Term[];
  parts: Part[];
  /** The block effect of each block, or -1. */
  columnOfBlock: number[];
  blockEffects: number;
  /** The rank of all the fixed effects. */
  rank: number;
}

export function modelOf(design: Design, cultivars: Model['cultivars'], terms: Term[]): Model {
  const fixed = cultivars === 'fixed';
  const references = new Set(fixed ? design.strata.map((stratum) => stratum.blocks[0]) : []);
  let blockEffects = 0;
  const columnOfBlock = Array.from({ length: design.blocks }, (_, block) =>
    references.has(block) ? -1 : blockEffects++,
  );
  const parts = design.layouts.map((layout) => ({
    layout,
    columns: layout.units.map((unit) => columnOfBlock[unit.block]!),
    indicators: fixed ? stratumIndicators(layout) : [],
    kernels: terms.map((term) => kernelOf(layout, term)),
  }));
  const cells = sum(parts.map((part) => part.indicators.length * part.layout.members.length));
  const rank = cells + blockEffects;
  return { design, cultivars, terms, parts, columnOfBlock, blockEffects, rank };
}

/** B·v: the entry of a vector over block effects that belongs to each unit. */
export function gather(columns: number[], vector: Vector): Vector {
  return columns.map((column) => (column < 0 ? 0 : vector[column]!));
}

/** Adds `factor`·B′v to a vector over block effects. */
export function scatter(target: Vector, columns: number[], vector: Vector, factor = 1): void {
  for (let i = 0; i < columns.length; i++) {
    if (columns[i]! >= 0) target[columns[i]!]! += factor * vector[i]!;
  }
}

/** Adds `factor`·B′MB to a matrix over block effects. */
export function scatterMatrix(target: Matrix, columns: number[], m: Matrix, factor: number): void {
  for (let i = 0; i < columns.length; i++) {
    if (columns[i]! >= 0) scatter(target[columns[i]!]!, columns, m[i]!, factor);
  }
}

/** The degrees of freedom that a term has by design: rank([X Z]) − rank(X). */
export function designDf(model: Model, term: Term): number {
  if (term === 'unit' || term === 'residual') return model.design.units - model.rank;
  const leftForBlocks = zeroMatrix(model.blockEffects);
  let rank = 0;
  for (const { layout, columns, indicators } of model.parts) {
    const basis = orthonormal([...indicators, ...kernelOf(layout, term)]);
    const projector = kernelOf(layout, 'unit');
    for (const direction of basis) addOuterTo(projector, direction, -1);
    scatterMatrix(leftForBlocks, columns, projector, layout.members.length);
    rank += basis.length * layout.members.length;
  }
  return rank + independentRows(leftForBlocks).length - model.rank;
}

function orthonormal(vectors: Matrix): Matrix {
  const basis: Matrix = [];
  for (const vector of vectors) {
    const rest = vector.slice();
    for (const direction of basis) addTo(rest, direction, -dot(rest, direction));
    const length = Math.sqrt(dot(rest, rest));
    if (length > 1e-8) basis.push(rest.map((value) => value / length));
  }
  return basis;
}

const FORMULA_ORDER: Term[] = [
  'cultivar',
  'cultivar:isolate',
  'trial:cultivar',
  'trial:cultivar:isolate',
  'unit',
];

export function formulaOf({ cultivars, design, terms }: Model): string {
  const fixed = design.isolates > 1 ? 'cultivar * isolate' : 'cultivar';
  const random = FORMULA_ORDER.filter((term) => terms.includes(term)).map((term) => `(1|${term})`);
  return `y ~ ${[...(cultivars === 'fixed' ? [fixed] : []), 'block', ...random].join(' + ')}`;
}
