import { type PointerEvent, type ReactNode, useState } from 'react';
import { valueAt } from '#grading';
import { graphql, useChange } from '../api/client.ts';
import { Remove, type Rules } from '../review/edits.ts';
import { Painter } from '../review/painter.tsx';
import { Choice } from '../ui/controls.tsx';
import { Problem } from '../ui/states.tsx';
import { cellsOf, type Leaf, seen } from './fields.ts';
import { LayerToggles, MaskLayers, useLayers } from './layers.tsx';
import { ScaleForm } from './scale.tsx';

const Split = graphql(`
  mutation Split($leaf: SeenLeaf!, $x1: Float!, $y1: Float!, $x2: Float!, $y2: Float!) { splitLeaf(leaf: $leaf, x1: $x1, y1: $y1, x2: $x2, y2: $y2) { id } }
`);
const Merge = graphql(
  `mutation Merge($leaf: SeenLeaf!, $other: SeenLeaf!) { mergeLeaves(leaf: $leaf, other: $other) { id } }`,
);
const Move = graphql(
  `mutation Move($leaf: SeenLeaf!, $to: ID!) { moveLeaf(leaf: $leaf, replicateId: $to) { id } }`,
);
const Propose = graphql(`
  mutation Propose($id: ID!, $window: BoxInput!) { proposeMask(imageId: $id, window: $window) { window { x y width height } width height cells diseases pictureUrl } }
`);
const Add = graphql(
  `mutation Add($id: ID!, $mask: MaskInput!, $to: ID) { addLeaf(imageId: $id, mask: $mask, replicateId: $to) { id } }`,
);

const TOOLS = {
  split: ['Split', 'Drag a line across the leaf, where it should be cut in two.'],
  merge: ['Merge', 'Click the two parts of the leaf.'],
  add: ['Add a leaf', 'Drag a box around the leaf that was missed.'],
  remove: ['Remove', 'Click what is not a leaf.'],
  move: ['Reassign', 'Click each leaf that belongs to this replicate.'],
  scale: ['Set the scale from a ruler', ''],
} as const;

type Tool = keyof typeof TOOLS;
type Line = Record<'x1' | 'y1' | 'x2' | 'y2', number>;

interface EditorProps {
  photo: {
    id: string;
    width: number;
    height: number;
    previewUrl: string;
    replicates: { id: string; block: string; cultivar: { name: string } }[];
  };
  leaves: Leaf[];
  rules: Rules;
  editable: boolean;
}

/** The leaf that most of a line lies on. A click is a line of no length. */
function leafUnder(leaves: Leaf[], { x1, y1, x2, y2 }: Line): Leaf | undefined {
  const points = Array.from(
    { length: 21 },
    (_, step) => [x1 + ((x2 - x1) * step) / 20, y1 + ((y2 - y1) * step) / 20] as const,
  );
  const hits = leaves.map(({ measuredGrade }) => {
    if (!measuredGrade?.mask) return 0;
    const mask = { ...measuredGrade.mask, cells: cellsOf(measuredGrade.mask.cells) };
    return points.filter(([x, y]) => valueAt(mask, x, y)).length;
  });
  return leaves[hits.indexOf(Math.max(1, ...hits))];
}

function boxOf({ x1, y1, x2, y2 }: Line) {
  const [x, y] = [Math.floor(Math.min(x1, x2)), Math.floor(Math.min(y1, y2))];
  return {
    x,
    y,
    width: Math.floor(Math.max(x1, x2)) - x,
    height: Math.floor(Math.max(y1, y2)) - y,
  };
}

export function PhotoEditor({ photo, leaves, rules, editable }: EditorProps): ReactNode {
  const { id, width, height, replicates } = photo;
  const layers = useLayers();
  const [tool, setTool] = useState<Tool | null>(null);
  const [line, setLine] = useState<Line | null>(null);
  const [first, setFirst] = useState<Leaf | null>(null);
  const [to, setTo] = useState(replicates[0]?.id ?? '');
  const edits = {
    split: useChange(Split),
    merge: useChange(Merge),
    remove: useChange(Remove),
    move: useChange(Move),
    add: useChange(Add),
  };
  const propose = useChange(Propose);
  const several = replicates.length > 1;

  function choose(next: Tool | null): void {
    setTool(next);
    setLine(null);
    setFirst(null);
    for (const edit of [...Object.values(edits), propose]) edit.reset();
  }
  function drag(event: PointerEvent<SVGSVGElement>): void {
    if (!tool || !event.buttons) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      event.currentTarget.getScreenCTM()?.inverse(),
    );
    const [x2, y2] = [
      Math.min(width, Math.max(0, point.x)),
      Math.min(height, Math.max(0, point.y)),
    ];
    setLine({ ...(line && event.type === 'pointermove' ? line : { x1: x2, y1: y2 }), x2, y2 });
  }
  function release(): void {
    if (!line || tool === 'scale') return;
    setLine(null);
    const leaf = leafUnder(leaves, line);
    const done = { onSuccess: () => choose(null) };
    if (tool === 'add') propose.mutate({ id, window: boxOf(line) });
    else if (!leaf) return;
    else if (tool === 'split') edits.split.mutate({ leaf: seen(leaf), ...line }, done);
    else if (tool === 'remove') edits.remove.mutate({ leaf: seen(leaf) }, done);
    else if (tool === 'move') edits.move.mutate({ leaf: seen(leaf), to });
    else if (first && first.id !== leaf.id)
      edits.merge.mutate({ leaf: seen(first), other: seen(leaf) }, done);
    else setFirst(leaf);
  }

  const error = (
    <Problem error={[...Object.values(edits), propose].find((edit) => edit.error)?.error ?? null} />
  );
  const proposed = propose.data?.proposeMask;
  if (proposed) {
    const { pictureUrl, ...grid } = proposed;
    const save = (painting: { cells: string; diseases: string[] }) =>
      edits.add.mutate(
        { id, mask: { ...grid, ...painting }, to },
        { onSuccess: () => choose(null) },
      );
    return (
      <div className="stack">
        {error}
        <Painter
          mask={proposed}
          picture={pictureUrl}
          rules={rules}
          onSave={save}
          onCancel={() => choose(null)}
        />
      </div>
    );
  }
  return (
    <section className="card">
      {editable && (
        <fieldset className="segments no-print" aria-label="Tools">
          {(Object.keys(TOOLS) as Tool[])
            .filter((name) => several || name !== 'move')
            .map((name) => (
              <button
                key={name}
                type="button"
                aria-pressed={name === tool}
                onClick={() => choose(name === tool ? null : name)}
              >
                {TOOLS[name][0]}
              </button>
            ))}
        </fieldset>
      )}
      <svg
        className={`photo${tool ? ' measuring' : ''}`}
        viewBox={`0 0 ${width} ${height}`}
        role="img"
        aria-label="The photo"
        onPointerDown={drag}
        onPointerMove={drag}
        onPointerUp={release}
      >
        <image href={photo.previewUrl} width={width} height={height} preserveAspectRatio="none" />
        {leaves.map(({ id: leafId, position, measuredGrade, replicate }) => {
          const mask = measuredGrade?.mask;
          const size = Math.min(width / (several ? 56 : 36), (mask?.window.height ?? 0) / 2);
          return (
            mask && (
              <g key={leafId} className={leafId === first?.id ? 'chosen' : undefined}>
                <MaskLayers mask={mask} layers={layers} />
                {layers.outlines && (
                  <text
                    className="marker"
                    x={mask.window.x}
                    y={mask.window.y + size}
                    fontSize={size}
                  >
                    {position} {several && replicate.cultivar.name}
                  </text>
                )}
              </g>
            )
          );
        })}
        {line &&
          (tool === 'add' ? (
            <rect className="ruler" fill="none" {...boxOf(line)} />
          ) : (
            <line className="ruler" {...line} />
          ))}
      </svg>
      {tool === 'scale' && (
        <ScaleForm
          id={id}
          pixels={line ? Math.hypot(line.x2 - line.x1, line.y2 - line.y1) : 0}
          onDone={() => choose(null)}
        />
      )}
      {tool && tool !== 'scale' && (
        <div className="notice row" role="status">
          {TOOLS[tool][1]}
          {several && (tool === 'add' || tool === 'move') && (
            <Choice
              hideLabel
              label="Replicate"
              value={to}
              onChange={setTo}
              options={replicates.map((own) => [own.id, `${own.cultivar.name} · Rep ${own.block}`])}
            />
          )}
        </div>
      )}
      {error}
      <div className="row no-print">
        <LayerToggles />
      </div>
    </section>
  );
}
