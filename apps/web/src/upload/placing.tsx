import { type ReactNode, useId, useState } from 'react';
import { graphql, type ResultOf, useChange, useData, type VariablesOf } from '../api/client.ts';
import { useEntries } from '../experiment/entries.ts';
import { inoculationName } from '../leaves/gallery.tsx';
import { onForm } from '../ui/controls.tsx';
import { Field, numberOrNull, Pick } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';

export const PlaceFields = graphql(`
  fragment PlaceFields on Image @_unmask { id dpi side replicates { id position leavesExpected block cultivar { name } inoculation { date isolate { name } } } }
`);
export const PlaceImage = graphql(`
  mutation PlaceImage($id: ID!, $replicates: [NamedReplicate!], $layout: String, $dpi: Int, $side: LeafSide, $relation: PhotoRelation) {
    placeImage(id: $id, replicates: $replicates, layout: $layout, dpi: $dpi, side: $side, relation: $relation) { id }
  }
`);
const InoculationsQuery = graphql(`
  query Inoculations($id: ID!) { experiment(id: $id) { plan { seed } inoculations(first: 1000) { nodes { date isolate { name } } } } }
`);

type Photo = ResultOf<typeof PlaceFields>;
type Placing = VariablesOf<typeof PlaceImage>;

const asValue = ({ isolate, date }: Photo['replicates'][number]['inoculation']) =>
  JSON.stringify([isolate?.name ?? null, date]);

/** A planned experiment offers its inoculations. In any other, they can be typed. */
function InoculationFields({
  experimentId,
  photo,
}: {
  experimentId: string;
  photo: Photo;
}): ReactNode {
  const experiment = useData(InoculationsQuery, { id: experimentId }).data?.experiment;
  const present = photo.replicates[0]?.inoculation;
  if (!experiment) return null;
  if (!experiment.plan) {
    return (
      <>
        <Field
          label="Isolate"
          name="isolate"
          maxLength={200}
          size={10}
          defaultValue={present?.isolate?.name}
        />
        <Field label="Inoculated on" name="date" type="date" defaultValue={present?.date ?? ''} />
      </>
    );
  }
  const options = experiment.inoculations.nodes.map(
    (own) => [asValue(own), inoculationName(own)] as const,
  );
  return (
    <Pick
      label="Inoculation"
      name="inoculation"
      defaultValue={present ? asValue(present) : ''}
      options={[['', 'Choose'], ...options]}
    />
  );
}

/** Fields that are left empty or unchanged are left to the photo's label, name and clock. */
export function PlaceForm({
  experimentId,
  photo,
  onDone,
}: {
  experimentId: string;
  photo: Photo;
  onDone?(): void;
}): ReactNode {
  const [place, names] = [useChange(PlaceImage), useId()];
  const [count, setCount] = useState(Math.max(1, photo.replicates.length));
  const rows = Array.from({ length: count }, (_, at) => at);
  const cultivars = useEntries(experimentId).map(({ cultivar }) => cultivar.name);
  const submit = onForm((field) => {
    const [isolate, date] = field('inoculation')
      ? JSON.parse(field('inoculation'))
      : [field('isolate') || null, field('date') || null];
    const named = rows
      .map((at) => ({
        cultivar: field(`cultivar${at}`),
        replicate: field(`replicate${at}`),
        isolate,
        date,
      }))
      .filter(({ cultivar, replicate }) => cultivar || replicate);
    const present = photo.replicates.map(({ cultivar, block, inoculation }) => ({
      cultivar: cultivar.name,
      replicate: block,
      isolate: inoculation.isolate?.name ?? null,
      date: inoculation.date,
    }));
    const dpi = numberOrNull(field('dpi'));
    const placing = {
      id: photo.id,
      replicates:
        JSON.stringify(named) === JSON.stringify(present) && !field('layout') ? null : named,
      layout: field('layout') || null,
      dpi: dpi === photo.dpi ? null : dpi,
      side: field('side') || null,
      relation: field('relation') || null,
    };
    place.mutate(placing as Placing, { onSuccess: onDone });
  });
  return (
    <form className="stack snug" onSubmit={submit}>
      <datalist id={names}>
        {cultivars.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {rows.map((at) => (
        <div key={at} className="toolbar">
          <Field
            label={count > 1 ? `Cultivar ${at + 1}` : 'Cultivar'}
            name={`cultivar${at}`}
            list={names}
            wide
            maxLength={200}
            defaultValue={photo.replicates[at]?.cultivar.name}
          />
          <Field
            label="Replicate"
            name={`replicate${at}`}
            size={6}
            maxLength={200}
            defaultValue={photo.replicates[at]?.block}
          />
          {at + 1 === count && (
            <button
              type="button"
              title="The photo shows another replicate too"
              aria-label="Add a replicate"
              onClick={() => setCount(count + 1)}
            >
              +
            </button>
          )}
        </div>
      ))}
      <div className="toolbar">
        <InoculationFields experimentId={experimentId} photo={photo} />
        <Field
          label="Day"
          name="dpi"
          type="number"
          min={0}
          max={365}
          defaultValue={photo.dpi ?? ''}
        />
        <Pick
          label="Side"
          name="side"
          defaultValue={photo.side ?? ''}
          options={[
            ['', 'Usual'],
            ['UPPER', 'Upper'],
            ['UNDER', 'Under'],
          ]}
        />
        {count > 1 && (
          <Field label="They lie in" name="layout" size={14} placeholder="rows, columns, 2x3" />
        )}
        <Pick
          label="If that day has a photo"
          name="relation"
          options={[
            ['', 'Ask me'],
            ['ADDS', 'Add its leaves'],
            ['REPLACES', 'Replace that photo'],
          ]}
        />
      </div>
      <div className="row">
        <button type="submit" className="primary" disabled={place.isPending}>
          Save the place
        </button>
        {onDone && (
          <button type="button" onClick={onDone}>
            Cancel
          </button>
        )}
      </div>
      <Problem error={place.error} />
    </form>
  );
}
