import { type ReactNode, useState } from 'react';
import { graphql, type ResultOf, useData } from '../api/client.ts';
import { Choice } from '../ui/controls.tsx';
import { downloadCsv } from '../ui/download.ts';
import { calendarDay } from '../ui/format.ts';
import { Loaded } from '../ui/states.tsx';

const LayoutQuery = graphql(`
  query Layout($id: ID!) { experiment(id: $id) { plan { layout { date isolate replicate position cultivar labelCode } } } }
`);

type Place = NonNullable<
  NonNullable<ResultOf<typeof LayoutQuery>['experiment']>['plan']
>['layout'][number];

function Blocks({ places }: { places: Place[] }): ReactNode {
  return (
    <div className="blocks">
      {[...Map.groupBy(places, ({ isolate, replicate }) => `${isolate} · Rep ${replicate}`)].map(
        ([block, own]) => (
          <div key={block}>
            <h3>{block}</h3>
            <ol>
              {own.map(({ labelCode, position, cultivar }) => (
                <li key={labelCode} value={position}>
                  {cultivar}
                </li>
              ))}
            </ol>
          </div>
        ),
      )}
    </div>
  );
}

/** Where each tray stands. With blind labels, this is also the key. */
export function Layout({
  id,
  name,
  dates,
}: {
  id: string;
  name: string;
  dates: string[];
}): ReactNode {
  const [chosen, setChosen] = useState('');
  const date = dates.includes(chosen) ? chosen : dates[0];
  return (
    <Loaded query={useData(LayoutQuery, { id })}>
      {({ experiment }) => {
        const places = experiment?.plan?.layout ?? [];
        const table = () =>
          places.map(({ labelCode, date, ...place }) => ({
            inoculation_date: date,
            ...place,
            label: labelCode,
          }));
        return (
          <section className="card long">
            <div className="toolbar spread">
              <h2>Layout</h2>
              <div className="toolbar no-print">
                {dates.length > 1 && (
                  <Choice
                    hideLabel
                    label="Batch"
                    value={date}
                    onChange={setChosen}
                    options={dates.map((own, at) => [own, `Batch ${at + 1}, ${calendarDay(own)}`])}
                  />
                )}
                <button type="button" onClick={() => downloadCsv(`${name} - layout`, table())}>
                  Save as CSV
                </button>
              </div>
            </div>
            <p className="muted">
              Keep each block's trays together, in this order. The numbers are on the labels.
            </p>
            <Blocks places={places.filter((place) => place.date === date)} />
          </section>
        );
      }}
    </Loaded>
  );
}
