export type Curve = (x: number) => number;

const NODES = 12;
const ANGLES = Array.from({ length: NODES }, (_, node) => (Math.PI * (node + 0.5)) / NODES);

/** A fast copy of a smooth, costly curve: Chebyshev panels, each built when it is first needed. */
export function tabulate(curve: Curve, panelWidth: number): Curve {
  const panels = new Map<number, Float64Array>();
  const build = (index: number): Float64Array => {
    const terms = new Float64Array(NODES);
    for (const angle of ANGLES) {
      const value = curve((index + (1 + Math.cos(angle)) / 2) * panelWidth);
      for (let k = 0; k < NODES; k++) terms[k]! += (2 / NODES) * value * Math.cos(k * angle);
    }
    panels.set(index, terms);
    return terms;
  };
  return (x) => {
    const position = x / panelWidth;
    const index = Math.floor(position);
    const terms = panels.get(index) ?? build(index);
    const u = 2 * (position - index) - 1;
    let near = 0;
    let far = 0;
    for (let k = NODES - 1; k > 0; k--) {
      const next = 2 * u * near - far + terms[k]!;
      far = near;
      near = next;
    }
    return u * near - far + terms[0]! / 2;
  };
}

/** Tabulates the logarithm of a tail, so that tiny probabilities keep their digits. */
export function tabulateTail(tail: Curve, zeroBeyond: number): Curve {
  const logTail = tabulate((u) => Math.log(tail(Math.expm1(u))), 0.125);
  return (x) => (x > zeroBeyond ? 0 : Math.exp(logTail(Math.log1p(x))));
}
