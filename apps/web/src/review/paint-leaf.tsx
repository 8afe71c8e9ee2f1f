import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { graphql, request } from '../api/client.ts';
import { type Leaf, largePicture } from '../leaves/fields.ts';
import { Problem } from '../ui/states.tsx';
import { type Edited, Paint, type Rules } from './edits.ts';
import { Painter } from './painter.tsx';

const VersionQuery = graphql(`query Version($id: ID!) { observation(id: $id) { version } }`);

interface PaintLeafProps {
  leaf: Leaf;
  rules: Rules;
  onSaved(edited: Edited): void;
  onCancel(): void;
}

/** If someone else was first, the strokes are kept, and saving again replaces their change knowingly. */
export function PaintLeaf({ leaf: present, rules, onSaved, onCancel }: PaintLeafProps): ReactNode {
  // The leaf as it was when painting began, so that an edit made meanwhile is noticed.
  const [{ id, measuredGrade, version: first }] = useState(present);
  const [version, setVersion] = useState(first);
  const save = useMutation({
    mutationFn: (painting: { cells: string; diseases: string[] }) =>
      request(Paint, { leaf: { id, version }, ...painting }),
    onSuccess: onSaved,
    onError: async () =>
      setVersion((await request(VersionQuery, { id })).observation?.version ?? version),
  });
  const mask = measuredGrade?.mask;
  return (
    mask && (
      <div className="stack snug">
        <Problem error={save.error} />
        {save.error && version !== first && (
          <p className="notice">Save again to put your painting in its place.</p>
        )}
        <Painter
          mask={mask}
          picture={largePicture(mask)}
          rules={rules}
          onCancel={onCancel}
          onSave={(painting) => save.isPending || save.mutate(painting)}
        />
      </div>
    )
  );
}
