import type { ReactNode } from 'react';
import { Choice } from '../ui/controls.tsx';
import { href, useUrl } from '../ui/url.ts';

const LEVELS = {
  leaf: "Each leaf on each day, with the model's value and any person's. Planned leaves that were not photographed are there, as missing.",
  lesion: 'Each lesion, with its size and place. A leaf without lesions has no row.',
  replicate:
    'Each replicate on each day: the mean of its leaves, and how many are excluded or missing.',
  cultivar: "The ranking, with intervals and each cultivar's test against the check.",
};
const FORMATS = { xlsx: 'Excel', csv: 'CSV', parquet: 'Parquet' };

interface DownloadsProps {
  experimentId: string;
  snapshot: string | null;
  snapshots: string[];
}

export function Downloads({ experimentId, snapshot, snapshots }: DownloadsProps): ReactNode {
  const url = useUrl();
  const levels = Object.keys(LEVELS) as (keyof typeof LEVELS)[];
  const level = levels.find((known) => known === url.text('by')) ?? 'leaf';
  const base = `/files/experiments/${experimentId}`;
  const fileOf = (ending: string) => href(`${base}/tables/${level}.${ending}`, { snapshot });
  return (
    <section className="card" aria-label="Download">
      <h2>Download</h2>
      <div className="toolbar">
        <Choice
          label="A row for each"
          value={level}
          options={levels.map((each) => [each, each])}
          onChange={(by) => url.set({ by })}
        />
        {snapshots.length > 0 && (
          <Choice
            label="As of"
            value={snapshot}
            options={[['', 'now'], ...snapshots.map((name) => [name, name] as const)]}
            onChange={(name) => url.set({ snapshot: name })}
          />
        )}
        <div className="row">
          {Object.entries(FORMATS).map(([ending, text], at) => (
            <a
              key={ending}
              className={at ? 'button' : 'button primary'}
              href={fileOf(ending)}
              download
            >
              {text}
            </a>
          ))}
        </div>
      </div>
      <p className="muted">
        {LEVELS[level]} The{' '}
        <a href={fileOf('dictionary.csv')} download>
          data dictionary
        </a>{' '}
        explains each column.
      </p>
      <div className="split ruled">
        <p className="muted">
          The whole experiment, with its photos, masks, history and snapshots, for another leafgrade
          to import.
        </p>
        <a className="button" href={`${base}/archive.zip`} download>
          Download archive
        </a>
      </div>
    </section>
  );
}
