import { randomLcg, randomUniform } from 'd3-random';
import { createNoise2D, type NoiseFunction2D } from 'simplex-noise';
import type { Picture } from '../grid/grid.ts';

export interface DrawnLeaf {
  /** The same seed gives the same leaf, with its lesion in the same place. */
  seed: number;
  severityPercent: number;
}

export interface Pose {
  x: number;
  y: number;
  length: number;
  radians: number;
}

type Colour = readonly [number, number, number];

export function ramp(value: number, from: number, to: number): number {
  return Math.min(1, Math.max(0, (value - from) / (to - from)));
}

function mix(first: Colour, second: Colour, share: number): Colour {
  return [
    first[0] + (second[0] - first[0]) * share,
    first[1] + (second[1] - first[1]) * share,
    first[2] + (second[2] - first[2]) * share,
  ];
}

/** A potato leaflet in its own coordinates: `u` runs from base (0) to tip (1), `v` across. */
class Leaflet {
  private readonly noise: NoiseFunction2D;
  private readonly breadth: number;
  private readonly bend: number;
  private readonly green: Colour;
  private readonly droplet: readonly [number, number];
  private readonly lesionRadius: number;

  constructor({ seed, severityPercent }: DrawnLeaf) {
    const random = randomLcg(seed);
    this.noise = createNoise2D(random);
    const between = (low: number, high: number) => randomUniform.source(random)(low, high)();
    this.breadth = between(0.3, 0.36);
    this.bend = between(-0.16, 0.16);
    this.green = mix([78, 124, 62], [108, 146, 74], random());
    this.droplet = [between(0.38, 0.58), between(0.08, 0.15) * (random() < 0.5 ? -1 : 1)];
    const reaches: number[] = [];
    for (let u = 0; u < 1; u += 0.0125) {
      for (let v = -0.45; v < 0.45; v += 0.0125)
        if (this.depth(u, v) > 0) reaches.push(this.reach(u, v));
    }
    const covered = Math.round((reaches.length * severityPercent) / 100);
    this.lesionRadius = covered ? (Float64Array.from(reaches).sort()[covered] ?? 9) : -1;
  }

  private fromMidrib(u: number, v: number): number {
    return v - this.bend * (u - 0.5) ** 2;
  }

  /** How far a point lies inside the outline; negative outside. */
  depth(u: number, v: number): number {
    const across = Math.abs(this.fromMidrib(u, v));
    const stalk = Math.min(0.013 - across, u + 0.09, 0.2 - u);
    if (u <= 0 || u >= 1) return Math.max(stalk, -Math.hypot(across, u - Math.round(u)));
    const half = this.breadth * 2.42 * Math.sqrt(u) * (1 - u) ** 0.82;
    if (Math.abs(half - across) > 0.1) return half - across;
    return Math.max(stalk, half * (1 + 0.035 * this.noise(5 * u, 9 + Math.sign(v))) - across);
  }

  /** Ragged distance from the droplet: the lesion is everything within one such distance. */
  private reach(u: number, v: number): number {
    const distance = Math.hypot(0.85 * (u - this.droplet[0]), v - this.droplet[1]);
    return (
      distance * (1 + 0.16 * this.noise(4 * u, 4 * v + 20) + 0.05 * this.noise(15 * u, 15 * v))
    );
  }

  colour(u: number, v: number): Colour {
    const side = this.fromMidrib(u, v);
    const across = Math.abs(side);
    const phase =
      6.5 * (u - 0.9 * across - 1.4 * across ** 2) +
      (side > 0 ? 0.4 : 0) +
      0.12 * this.noise(6 * u, 6 * v);
    const fromVein = Math.abs(phase - Math.round(phase));
    const midrib = ramp(across, 0.016 - 0.012 * u, 0.008 - 0.007 * u);
    const vein = Math.max(midrib, 0.55 * ramp(fromVein, 0.045 - 0.07 * across, 0.005));
    const network = Math.abs(this.noise(19 * u + 40, 19 * v));
    const puckers =
      0.07 * Math.sin(2 * Math.PI * phase) + 0.1 * network + 0.05 * this.noise(55 * u, 55 * v);
    const light = 0.96 + puckers + 0.07 * Math.sign(side) * (1 - 3 * across);
    let colour = mix(this.green, [156, 184, 112], vein);

    const inside = this.lesionRadius < 0 ? -1 : this.lesionRadius - this.reach(u, v);
    if (inside > -0.03) {
      const mottle = 0.5 + 0.35 * this.noise(7 * u, 7 * v - 30) + 0.2 * this.noise(24 * u, 24 * v);
      const necrosis = mix(mix([74, 52, 38], [136, 104, 70], mottle), [60, 44, 34], 0.6 * vein);
      const dead = mix([70, 60, 42], necrosis, ramp(inside, 0.005, 0.06));
      colour = mix(
        mix(colour, [140, 158, 74], 0.5 * ramp(inside, -0.03, 0)),
        dead,
        ramp(inside, -0.006, 0.006),
      );
    }
    return [colour[0] * light, colour[1] * light, colour[2] * light];
  }
}

/** Draws a leaflet with late blight, and its shadow. */
export function drawLeaf({ data, width, height }: Picture, drawn: DrawnLeaf, pose: Pose): void {
  const leaf = new Leaflet(drawn);
  const [cos, sin] = [Math.cos(pose.radians) / pose.length, Math.sin(pose.radians) / pose.length];
  const reach = 0.64 * pose.length;
  const shadow = 0.02 * pose.length;
  const [left, right] = [Math.max(0, Math.floor(pose.x - reach)), Math.min(width, pose.x + reach)];
  for (let y = Math.max(0, Math.floor(pose.y - reach)); y < Math.min(height, pose.y + reach); y++) {
    for (let x = left; x < right; x++) {
      const u = 0.5 + (x - pose.x) * cos + (y - pose.y) * sin;
      const v = (y - pose.y) * cos - (x - pose.x) * sin;
      if (Math.abs(v) > 0.48) continue;
      const cover = ramp(leaf.depth(u, v) * pose.length, -0.7, 0.7);
      const shade =
        cover < 1
          ? ramp(leaf.depth(u - shadow * (cos + sin), v - shadow * (cos - sin)), -0.03, 0.02)
          : 0;
      const colour = cover > 0 ? leaf.colour(u, v) : undefined;
      for (let channel = 0, at = 3 * (y * width + x); channel < 3; channel++, at++) {
        data[at] = data[at]! * (1 - 0.3 * shade) * (1 - cover) + (colour?.[channel] ?? 0) * cover;
      }
    }
  }
}
