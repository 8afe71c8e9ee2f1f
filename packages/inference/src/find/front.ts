import type { Size } from '../grid/grid.ts';
import type { Chances } from '../model/tissue.ts';
import type { FoundLeaf } from './find-leaves.ts';

/** Only a finder that knows orchards has the fourth map. */
export function amongFoliage([, , , foliage]: Chances): boolean {
  if (!foliage) return false;
  return foliage.reduce((sum, chance) => sum + chance, 0) > 127 * foliage.length;
}

/** The leaf that the photographer meant: large, and near the middle. */
export function leafInFront(leaves: FoundLeaf[], { width, height }: Size): FoundLeaf[] {
  const prominence = ({ area, box }: FoundLeaf) => {
    const across = (box.x + box.width / 2) / width - 0.5;
    const down = (box.y + box.height / 2) / height - 0.5;
    return area * (1 - Math.hypot(across, down)) ** 3;
  };
  return leaves.toSorted((a, b) => prominence(b) - prominence(a)).slice(0, 1);
}
