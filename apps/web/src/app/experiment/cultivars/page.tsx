'use client';

import Link from 'next/link';
import type { ReactNode } from 'react';
import { useChange } from '../../../api/client.ts';
import { type Entry, UpdateEntry, useEntries } from '../../../experiment/entries.ts';
import { type Experiment, ExperimentFrame } from '../../../experiment/frame.tsx';
import {
  type Result,
  shownValue,
  traitName,
  useAnalysis,
  verdictText,
} from '../../../results/analysis.ts';
import { Notes } from '../../../results/notes.tsx';
import { Choice, Pager, Search } from '../../../ui/controls.tsx';
import { downloadCsv } from '../../../ui/download.ts';
import { amount } from '../../../ui/format.ts';
import { Empty, Problem } from '../../../ui/states.tsx';
import { href } from '../../../ui/url.ts';
import { usePage } from '../../../ui/use-page.ts';

const ROLES = [
  ['', 'Not a check'],
  ['SUSCEPTIBLE', 'Susceptible check'],
  ['RESISTANT', 'Resistant check'],
  ['STANDARD', 'Standard check'],
] as const;
const DECISIONS = [
  ['', 'Open'],
  ['ADVANCE', 'Advance'],
  ['DROP', 'Drop'],
] as const;

function EntryRow({
  id,
  entry,
  result,
  unit,
}: {
  id: string;
  entry: Entry;
  result?: Result;
  unit?: string;
}): ReactNode {
  const update = useChange(UpdateEntry);
  const cultivar = entry.cultivar.name;
  const shown = { ...entry, ...(update.isPending ? update.variables : {}) };
  return (
    <tr>
      <th scope="row">
        <Link prefetch={false} href={href('/cultivar/', { name: cultivar })}>
          {cultivar}
        </Link>
      </th>
      <td className="number">{amount(result && shownValue(result), unit)}</td>
      <td>{result ? verdictText(result.verdict) : '–'}</td>
      <td>
        <Choice
          hideLabel
          label={`Role of ${cultivar}`}
          value={shown.role}
          options={[...ROLES]}
          onChange={(role) =>
            update.mutate({ id, cultivar, role: (role || null) as Entry['role'] })
          }
        />
      </td>
      <td>
        <Choice
          hideLabel
          label={`Decision on ${cultivar}`}
          value={shown.decision}
          options={[...DECISIONS]}
          onChange={(decision) =>
            update.mutate({ id, cultivar, decision: (decision || null) as Entry['decision'] })
          }
        />
      </td>
      <td>
        <div className="field">
          <input
            aria-label={`Note on ${cultivar}`}
            defaultValue={entry.note ?? ''}
            maxLength={2000}
            onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
            onBlur={({ target }) =>
              target.value !== (entry.note ?? '') &&
              update.mutate({ id, cultivar, note: target.value })
            }
          />
        </div>
        <Problem error={update.error} />
      </td>
    </tr>
  );
}

function Selection({ experiment: { id, name } }: { experiment: Experiment }): ReactNode {
  const analysis = useAnalysis([id]).data?.analysis;
  const ranked = analysis?.cultivars.nodes ?? [];
  const places = new Map(ranked.map(({ cultivar }, place) => [cultivar, place]));
  const placeOf = (entry: Entry) => places.get(entry.cultivar.name) ?? ranked.length;
  const entries = useEntries(id).toSorted((a, b) => placeOf(a) - placeOf(b));
  const { shown, pager, search } = usePage(entries, (entry) => entry.cultivar.name, 50);
  const cautions = analysis?.notes.filter(({ level }) => level !== 'INFO') ?? [];
  const decided = entries.filter(({ decision, note }) => decision || note);
  const count = (wanted: Entry['decision']) =>
    entries.filter(({ decision }) => decision === wanted).length;
  const exportList = () =>
    downloadCsv(
      `${name} selection`,
      decided.map((entry) => {
        const result = ranked[placeOf(entry)];
        return {
          cultivar: entry.cultivar.name,
          decision: entry.decision?.toLowerCase(),
          note: entry.note,
          trait: analysis?.trait.label,
          value: result && shownValue(result),
          unit: analysis?.trait.unit,
          verdict: result && verdictText(result.verdict),
          check: analysis?.check,
          warnings: cautions.map(({ message }) => message).join(' '),
        };
      }),
    );
  if (entries.length === 0)
    return (
      <Empty title="No cultivars yet">
        They come from the names of the folders that you drop on the Photos tab.
      </Empty>
    );
  return (
    <section className="card long">
      <p className="headline">
        {count('ADVANCE')} to advance, {count('DROP')} to drop, {count(null)} open.
      </p>
      <p className="muted">
        Cultivars are judged against the standard check, or else the susceptible one. The
        susceptible check also shows that the inoculum worked.
      </p>
      <Notes notes={cautions} />
      <div className="toolbar spread no-print">
        <Search label="Find a cultivar" {...search} />
        <button type="button" disabled={decided.length === 0} onClick={exportList}>
          Export the list
        </button>
      </div>
      <div className="scroll">
        <table className="stacking">
          <thead>
            <tr>
              <th>Cultivar</th>
              <th className="number">{analysis ? traitName(analysis) : 'Mean'}</th>
              <th>Against {analysis?.check ?? 'the check'}</th>
              <th>Role</th>
              <th>Decision</th>
              <th>Note</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((entry) => (
              <EntryRow
                key={entry.cultivar.name}
                id={id}
                entry={entry}
                result={ranked[placeOf(entry)]}
                unit={analysis?.trait.unit}
              />
            ))}
          </tbody>
        </table>
      </div>
      <Pager {...pager} />
    </section>
  );
}

export default function SelectionPage(): ReactNode {
  return <ExperimentFrame>{(experiment) => <Selection experiment={experiment} />}</ExperimentFrame>;
}
