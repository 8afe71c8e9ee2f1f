import type { ReactNode } from 'react';
import { graphql, useChange } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Problem } from '../ui/states.tsx';

const SetScale = graphql(`
  mutation SetScale($id: ID!, $pixels: Float!, $millimetres: Float!, $alsoSimilar: Boolean!) {
    setScale(id: $id, pixels: $pixels, millimetres: $millimetres, alsoSimilar: $alsoSimilar) { id }
  }
`);

const SOURCES = {
  RULER: 'a line drawn on a ruler',
  LABEL: 'a printed label',
  SCANNER: "the scanner's resolution",
};

export function scaleText({
  pixelsPerMm,
  scaleSource,
}: {
  pixelsPerMm: number | null;
  scaleSource: keyof typeof SOURCES | null;
}): string {
  return pixelsPerMm && scaleSource
    ? `${pixelsPerMm.toFixed(2)} px/mm, from ${SOURCES[scaleSource]}`
    : 'Not known';
}

export function ScaleForm({
  id,
  pixels,
  onDone,
}: {
  id: string;
  pixels: number;
  onDone(): void;
}): ReactNode {
  const setScale = useChange(SetScale);
  const save = onForm((field) =>
    setScale.mutate(
      { id, pixels, millimetres: Number(field('mm')), alsoSimilar: Boolean(field('similar')) },
      { onSuccess: onDone },
    ),
  );
  return (
    <form className="stack" onSubmit={save}>
      <p className="notice">Drag along the ruler in the photo, then say how long that line is.</p>
      <label className="field">
        <span>Length of the line ({Math.round(pixels)} px), in mm</span>
        <input name="mm" type="number" min={0.1} step="any" required />
      </label>
      <label className="toggle">
        <input name="similar" type="checkbox" /> The camera did not move: use it for that day's
        other photos
      </label>
      <div className="row">
        <button type="submit" className="primary" disabled={pixels === 0}>
          Save the scale
        </button>
        <button type="button" onClick={onDone}>
          Cancel
        </button>
      </div>
      <Problem error={setScale.error} />
    </form>
  );
}
