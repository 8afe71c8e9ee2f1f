import { type ReactNode, useState } from 'react';
import { Choice, Toggle } from '../ui/controls.tsx';
import { calendarDay } from '../ui/format.ts';
import { href } from '../ui/url.ts';

export function Printing({ id, dates }: { id: string; dates: string[] }): ReactNode {
  const [paper, setPaper] = useState(/-(US|CA|MX)$/.test(navigator.language) ? 'letter' : 'a4');
  const [perSheet, setPerSheet] = useState('');
  const [batch, setBatch] = useState('');
  const [blind, setBlind] = useState(false);
  return (
    <section className="card no-print">
      <h2>Labels</h2>
      <p className="muted">
        Keep a label flat beside its leaves in every photo. It says which replicate they are, and
        gives the scale. Print at 100%.
      </p>
      <div className="toolbar">
        <Choice
          label="Print"
          value={perSheet}
          onChange={setPerSheet}
          options={[
            ['', 'Labels to cut out'],
            ['1', 'Tray sheets, one replicate each'],
            ['2', 'Tray sheets, two rows'],
            ['3', 'Tray sheets, three rows'],
          ]}
        />
        <Choice
          label="Paper"
          value={paper}
          onChange={setPaper}
          options={[
            ['a4', 'A4'],
            ['letter', 'Letter'],
          ]}
        />
        {dates.length > 1 && (
          <Choice
            label="Batch"
            value={batch}
            onChange={setBatch}
            options={[
              ['', 'All'],
              ...dates.map((date, at) => [at + 1, calendarDay(date)] as const),
            ]}
          />
        )}
        <Toggle label="Hide the cultivar" checked={blind} onChange={setBlind} />
        <a
          className="button primary"
          href={href(`/files/experiments/${id}/labels.pdf`, { paper, perSheet, batch, blind })}
        >
          Download the PDF
        </a>
      </div>
    </section>
  );
}
