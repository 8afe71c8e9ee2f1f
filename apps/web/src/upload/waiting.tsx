import Image from 'next/image';
import { type ReactNode, useState } from 'react';
import { graphql, type ResultOf, useChange } from '../api/client.ts';
import { WithdrawButton } from '../experiment/withdraw.tsx';
import { placeOf } from '../leaves/gallery.tsx';
import { onForm } from '../ui/controls.tsx';
import { Field } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';
import { PlaceFields, PlaceForm, PlaceImage } from './placing.tsx';

export const WaitingFields = graphql(
  `fragment WaitingFields on Image @_unmask {
    ...PlaceFields
    path message takenAt previewUrl asks
    rival { path previewUrl }
    labelled { block cultivar { name } inoculation { date isolate { name } } }
  }`,
  [PlaceFields],
);

type Photo = ResultOf<typeof WaitingFields>;

function Picture({
  photo: { path, previewUrl },
  caption,
}: {
  photo: { path: string; previewUrl: string };
  caption?: string;
}): ReactNode {
  return (
    <figure>
      <a href={previewUrl} target="_blank" rel="noreferrer">
        <Image src={previewUrl} alt={`${path}, full size`} width={400} height={300} />
      </a>
      {caption && <figcaption className="muted">{caption}</figcaption>}
    </figure>
  );
}

/** The one thing that it asks, with the whole form a click away. */
function Answer({ experimentId, photo }: { experimentId: string; photo: Photo }): ReactNode {
  const place = useChange(PlaceImage);
  const [whole, setWhole] = useState(false);
  const { id, asks } = photo;
  if (whole || asks === 'PLACE') return <PlaceForm experimentId={experimentId} photo={photo} />;
  return (
    <>
      <form
        className="toolbar"
        onSubmit={onForm((field) => place.mutate({ id, dpi: Number(field('dpi')) }))}
      >
        {asks === 'DAY' ? (
          <>
            <Field label="Day" name="dpi" type="number" min={0} max={365} required />
            <button type="submit" className="primary">
              Save the day
            </button>
          </>
        ) : (
          <>
            <button type="button" onClick={() => place.mutate({ id, relation: 'REPLACES' })}>
              It replaces that photo
            </button>
            <button type="button" onClick={() => place.mutate({ id, relation: 'ADDS' })}>
              It adds leaves
            </button>
          </>
        )}
        <button type="button" onClick={() => setWhole(true)}>
          It belongs elsewhere…
        </button>
      </form>
      <Problem error={place.error} />
    </>
  );
}

export function Waiting({
  experimentId,
  photo,
  editable,
}: {
  experimentId: string;
  photo: Photo;
  editable: boolean;
}): ReactNode {
  const { id, path, message, takenAt, labelled, rival } = photo;
  const labels = labelled.map(
    (replicate) => `${replicate.cultivar.name} · ${placeOf({ replicate, dpi: null })}`,
  );
  return (
    <article className="card waiting" aria-label={path}>
      <div className="stack snug">
        <Picture photo={photo} />
        {rival && <Picture photo={rival} caption={`Here already: ${rival.path}`} />}
      </div>
      <div className="stack snug">
        <div className="split">
          <h2>{path}</h2>
          {editable && <WithdrawButton id={id} withdrawn={false} small />}
        </div>
        <p className="notice warning">{message}</p>
        <p className="muted">
          {takenAt ? `Taken ${takenAt.replace('T', ' ')}` : 'No capture time'}.
          {labels.length > 0 && ` Labelled ${labels.join('; ')}.`}
        </p>
        {editable && <Answer key={message} experimentId={experimentId} photo={photo} />}
      </div>
    </article>
  );
}
