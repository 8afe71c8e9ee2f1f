import {
  type PointerEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { BACKGROUND, HEALTHY, LESION, renamed, UNNAMED } from '#grading';
import { diseaseName, Swatch } from '../leaves/diseases.tsx';
import { cellsOf, type Mask, packed } from '../leaves/fields.ts';
import { Toggle } from '../ui/controls.tsx';
import { Field } from '../ui/field.tsx';
import { useKeys } from '../ui/keys.ts';
import { SeverityChip } from '../ui/severity.tsx';
import { useUnsaved } from '../ui/unsaved.ts';
import { type Point, severityOfCells, stroke, tinted } from './brush.ts';
import type { Rules } from './edits.ts';

interface PainterProps {
  mask: Mask;
  picture: string;
  rules: Rules;
  onSave(painting: { cells: string; diseases: string[] }): void;
  onCancel(): void;
}

const MOVE = -1;
const MAX_ZOOM = 8;

/** The mask with a value for each disease that can be painted. Lesions with no name come last. */
function onPalette(
  { cells, diseases: own }: Mask,
  rules: Rules,
): { cells: Uint8Array; diseases: string[] } {
  const mask = { cells: cellsOf(cells), diseases: own };
  const shown = [...new Set(mask.cells)]
    .filter((value) => value >= LESION)
    .map((value) => own[value - LESION] ?? UNNAMED);
  const diseases = [...new Set([...rules.diseases, ...shown])];
  return renamed(mask, diseases.length ? diseases : [UNNAMED]);
}

function toolsFor(diseases: string[]): [value: number, name: ReactNode][] {
  const lesions = diseases.map((disease, at): [number, ReactNode] => [
    LESION + at,
    diseases.length > 1 ? (
      <span key={disease}>
        <Swatch place={at} /> {diseaseName(disease)}
      </span>
    ) : (
      'Lesion'
    ),
  ]);
  return [...lesions, [HEALTHY, 'Healthy'], [BACKGROUND, 'Background'], [MOVE, 'Move']];
}

/** Keeps the middle of the view where it is as the zoom changes. */
function useZoom() {
  const view = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const middle = useRef({ x: 0.5, y: 0.5 });
  useLayoutEffect(() => {
    const box = view.current;
    if (zoom > 1)
      box?.scrollTo(
        middle.current.x * box.scrollWidth - box.clientWidth / 2,
        middle.current.y * box.scrollHeight - box.clientHeight / 2,
      );
  }, [zoom]);
  const zoomBy = (factor: number) => {
    const box = view.current;
    if (box)
      middle.current = {
        x: (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth,
        y: (box.scrollTop + box.clientHeight / 2) / box.scrollHeight,
      };
    setZoom(Math.min(MAX_ZOOM, Math.max(1, zoom * factor)));
  };
  return { view, zoom, zoomBy };
}

export function Painter({ mask, picture, rules, onSave, onCancel }: PainterProps): ReactNode {
  const { width, height, window } = mask;
  const canvas = useRef<HTMLCanvasElement>(null);
  const last = useRef<Point | null>(null);
  const [start] = useState(() => onPalette(mask, rules));
  const [cells, setCells] = useState(start.cells);
  const [diseases, setDiseases] = useState(start.diseases);
  const [undone, setUndone] = useState<Uint8Array[]>([]);
  const [value, setValue] = useState(LESION);
  const [size, setSize] = useState(16);
  const [insideOnly, setInsideOnly] = useState(() => cells.some(Boolean));
  const [shown, setShown] = useState(true);
  const [cursor, setCursor] = useState<Point | null>(null);
  const { view, zoom, zoomBy } = useZoom();
  useEffect(() => {
    canvas.current?.getContext('2d')?.putImageData(tinted(cells, width), 0, 0);
  }, [cells, width]);

  function drag(event: PointerEvent<HTMLElement>): void {
    const box = event.currentTarget.getBoundingClientRect();
    const point = {
      x: ((event.clientX - box.x) * width) / box.width,
      y: ((event.clientY - box.y) * height) / box.height,
    };
    setCursor(point);
    if (event.type === 'pointerdown' && event.button === 0) {
      event.currentTarget.setPointerCapture(event.pointerId);
      if (value !== MOVE) setUndone([...undone, cells]);
      last.current = point;
    }
    const from = last.current;
    if (!from) return;
    if (value === MOVE) {
      view.current?.scrollBy(
        ((from.x - point.x) * box.width) / width,
        ((from.y - point.y) * box.height) / height,
      );
      return;
    }
    last.current = point;
    setCells((before) => {
      const after = before.slice();
      stroke(after, width, from, point, { value, radius: size / 2, insideOnly });
      return after;
    });
  }
  const lift = () => {
    last.current = null;
  };
  const undo = () => {
    setCells(undone.at(-1) ?? cells);
    setUndone(undone.slice(0, -1));
  };
  const severity = severityOfCells(cells);
  const save = () => severity !== null && onSave({ cells: packed(cells), diseases });
  useUnsaved(undone.length > 0, 'Leave, and lose what you have painted?');
  const named = diseases.length > 1;
  function addDisease(): void {
    const name = prompt('What is the disease called?')?.trim().toLowerCase().replace(/\s+/g, '-');
    if (!name) return;
    const all = [...new Set([...diseases, name])];
    setDiseases(all);
    setValue(LESION + all.indexOf(name));
  }
  function nameAll(): void {
    setUndone([...undone, cells]);
    setCells(cells.map((cell) => (cell >= LESION ? value : cell)));
  }
  useKeys({
    l: () => setValue(LESION),
    h: () => setValue(HEALTHY),
    b: () => setValue(BACKGROUND),
    m: () => setValue(MOVE),
    '+': () => zoomBy(1.5),
    '-': () => zoomBy(1 / 1.5),
    'ctrl+z': undo,
    enter: save,
  });

  return (
    <section className="card" aria-label="Painter">
      <div className="row spread">
        <fieldset className="segments" aria-label="Paint">
          {toolsFor(diseases).map(([tool, name]) => (
            <button
              key={tool}
              type="button"
              aria-pressed={tool === value}
              onClick={() => setValue(tool)}
            >
              {name}
            </button>
          ))}
          {named && (
            <button type="button" onClick={addDisease}>
              Another disease…
            </button>
          )}
        </fieldset>
        <div className="row">
          <output className="headline" aria-label="Severity as painted">
            {severity !== null && <SeverityChip severity={severity} limits={rules.gradeLimits} />}
          </output>
          <button type="button" className="primary" disabled={severity === null} onClick={save}>
            Save
          </button>
          <button type="button" disabled={undone.length === 0} onClick={undo}>
            Undo stroke
          </button>
          <button type="button" onClick={onCancel}>
            Cancel
          </button>
        </div>
      </div>
      <div ref={view} className="easel">
        <div
          className="painting"
          style={{
            width: `calc(${zoom} * min(100%, ${(54 * window.width) / window.height}vh))`,
            aspectRatio: `${window.width} / ${window.height}`,
            backgroundImage: `url("${picture}")`,
            cursor: value === MOVE ? 'grab' : 'crosshair',
          }}
          onPointerDown={drag}
          onPointerMove={drag}
          onPointerUp={lift}
          onPointerCancel={lift}
          onPointerLeave={() => setCursor(null)}
        >
          <canvas
            ref={canvas}
            width={width}
            height={height}
            role="img"
            aria-label="The mask"
            style={{ opacity: Number(shown) }}
          />
          {cursor && value !== MOVE && (
            <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden="true">
              <circle className="outline" cx={cursor.x} cy={cursor.y} r={size / 2} />
            </svg>
          )}
        </div>
      </div>
      <div className="toolbar">
        <Field
          label="Brush"
          type="range"
          min={2}
          max={80}
          value={size}
          onChange={({ target }) => setSize(target.valueAsNumber)}
        />
        <button
          type="button"
          aria-label="Zoom out"
          disabled={zoom === 1}
          onClick={() => zoomBy(1 / 1.5)}
        >
          −
        </button>
        <button
          type="button"
          aria-label="Zoom in"
          disabled={zoom === MAX_ZOOM}
          onClick={() => zoomBy(1.5)}
        >
          +
        </button>
        {named && value >= LESION && (
          <button type="button" onClick={nameAll}>
            All lesions are {diseaseName(diseases[value - LESION] ?? UNNAMED).toLowerCase()}
          </button>
        )}
        <Toggle label="Stay inside the leaf" checked={insideOnly} onChange={setInsideOnly} />
        <Toggle label="Show the mask" checked={shown} onChange={setShown} />
      </div>
      <p className="muted keys">
        <kbd>L</kbd> <kbd>H</kbd> <kbd>B</kbd> <kbd>M</kbd> choose, <kbd>+</kbd> <kbd>−</kbd> zoom,{' '}
        <kbd>Ctrl Z</kbd> undoes
      </p>
    </section>
  );
}
