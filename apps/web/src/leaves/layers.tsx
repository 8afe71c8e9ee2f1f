import { contours } from 'd3-contour';
import { type ReactNode, useMemo } from 'react';
import { LESION } from '#grading';
import { Toggle } from '../ui/controls.tsx';
import { useUrl } from '../ui/url.ts';
import { diseaseColour } from './diseases.tsx';
import { cellsOf, type Mask } from './fields.ts';

export interface Layers {
  outlines: boolean;
  lesions: boolean;
}

export function useLayers(): Layers {
  const url = useUrl();
  return { outlines: url.text('outlines') !== 'off', lesions: url.text('lesions') !== 'off' };
}

export function LayerToggles(): ReactNode {
  const [url, layers] = [useUrl(), useLayers()];
  return (
    <>
      <Toggle
        label="Outlines"
        checked={layers.outlines}
        onChange={(on) => url.set({ outlines: !on && 'off' })}
      />
      <Toggle
        label="Lesions"
        checked={layers.lesions}
        onChange={(on) => url.set({ lesions: !on && 'off' })}
      />
    </>
  );
}

/** The path of the outline, and of each lesion value that the mask has. */
function tracePaths(
  packed: string,
  width: number,
  height: number,
): { outline: string; lesions: [value: number, path: string][] } {
  const cells = cellsOf(packed);
  const tracer = contours().size([width, height]).smooth(false);
  const around = (inside: Uint8Array) => {
    const rings = tracer.contour(inside as unknown as number[], 1).coordinates.flat();
    // Every third point is close enough, and takes off the staircase.
    const thinned = rings.map((ring) =>
      ring.length > 30 ? ring.filter((_, index) => index % 3 === 0) : ring,
    );
    return thinned.map((ring) => `M${ring.join('L')}Z`).join('');
  };
  const values = [...new Set(cells)].filter((value) => value >= LESION);
  return {
    outline: around(cells),
    lesions: values.map((value) => [value, around(cells.map((cell) => Number(cell === value)))]),
  };
}

/** A mask's outline and lesions, in the photo's own coordinates. */
export function MaskLayers({ mask, layers }: { mask: Mask; layers: Layers }): ReactNode {
  const { window, width, height, cells } = mask;
  const { outline, lesions } = useMemo(
    () => tracePaths(cells, width, height),
    [cells, width, height],
  );
  return (
    <g
      transform={`translate(${window.x} ${window.y}) scale(${window.width / width} ${window.height / height})`}
    >
      {layers.lesions &&
        lesions.map(([value, path]) => (
          <path
            key={value}
            className="lesion"
            d={path}
            fillRule="evenodd"
            color={diseaseColour(value - LESION)}
          />
        ))}
      {layers.outlines && <path className="outline" d={outline} />}
    </g>
  );
}

export function LeafPicture(props: {
  mask: Mask;
  layers: Layers;
  label: string;
  url?: string;
  children?: ReactNode;
}): ReactNode {
  const { x, y, width, height } = props.mask.window;
  return (
    <svg
      className="leaf-picture"
      viewBox={`${x} ${y} ${width} ${height}`}
      role="img"
      aria-label={props.label}
    >
      <image
        href={props.url ?? props.mask.pictureUrl}
        {...{ x, y, width, height }}
        preserveAspectRatio="none"
      />
      <MaskLayers mask={props.mask} layers={props.layers} />
      {props.children}
    </svg>
  );
}
