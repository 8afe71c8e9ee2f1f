import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { counted, nameKey } from '#grading';
import { send } from '../api/client.ts';
import { Choice, Pager, Search } from '../ui/controls.tsx';
import { FileButton } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';
import { usePage } from '../ui/use-page.ts';
import type { Advice, PlannedCultivar } from './plan.ts';

interface ListProps {
  cultivars: PlannedCultivar[];
  advice: Advice['names'];
  /** What is typed and not yet added. */
  draft: [text: string, set: (text: string) => void];
  onChange(cultivars: PlannedCultivar[]): void;
}

const ROLES = [
  ['', 'Tested'],
  ['SUSCEPTIBLE', 'Susceptible check'],
  ['RESISTANT', 'Resistant check'],
  ['STANDARD', 'Standard check'],
] as const;

function withAdded(present: PlannedCultivar[], added: PlannedCultivar[]): PlannedCultivar[] {
  const all = new Map(present.map((cultivar) => [nameKey(cultivar.name), cultivar]));
  for (const { name, role } of added) {
    const there = all.get(nameKey(name));
    all.set(nameKey(name), { name: there?.name ?? name, role: role ?? there?.role });
  }
  return [...all.values()];
}

export function CultivarList({
  cultivars,
  advice,
  draft: [pasted, setPasted],
  onChange,
}: ListProps): ReactNode {
  const read = useMutation({
    mutationFn: (file: File) =>
      send<{ rows: PlannedCultivar[] }>(
        `/files/lists/cultivars?${new URLSearchParams({ name: file.name })}`,
        { method: 'PUT', body: file },
      ),
    onSuccess({ rows }) {
      onChange(withAdded(cultivars, rows));
      setPasted('');
    },
  });
  const { shown, pager, search } = usePage(cultivars, ({ name }) => name, 15);
  const change = (name: string, to: Partial<PlannedCultivar>) =>
    onChange(
      withAdded(
        [],
        cultivars.map((own) => (own.name === name ? { ...own, ...to } : own)),
      ),
    );
  return (
    <section className="card">
      <h2>{cultivars.length ? counted(cultivars.length, 'cultivar') : 'Cultivars'}</h2>
      <label className="field">
        <span>Type or paste names, one on each line</span>
        <textarea
          rows={cultivars.length ? 2 : 8}
          value={pasted}
          onChange={({ target }) => setPasted(target.value)}
        />
      </label>
      <div className="row">
        <button
          type="button"
          className={pasted.trim() ? 'primary' : undefined}
          disabled={!pasted.trim()}
          onClick={() => read.mutate(new File([pasted], 'pasted.csv'))}
        >
          Add these
        </button>
        <FileButton accept=".csv,.tsv,.txt,.xlsx" onFiles={([file]) => file && read.mutate(file)}>
          Upload a list
        </FileButton>
      </div>
      <Problem error={read.error} />
      {advice.map(({ name, takenAs, nearMisses }) => (
        <p key={name} className={`notice row ${takenAs ? '' : 'warning'}`}>
          {takenAs
            ? `${name} is a synonym of ${takenAs}.`
            : `${name} is new, and close to another name.`}
          {nearMisses.map((other) => (
            <button
              key={other}
              type="button"
              className="small"
              onClick={() => change(name, { name: other })}
            >
              I meant {other}
            </button>
          ))}
        </p>
      ))}
      {cultivars.length > pager.size && <Search label="Find a cultivar" {...search} />}
      {cultivars.length > 0 && (
        <table className="compact">
          <tbody>
            {shown.map(({ name, role }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <Choice
                    hideLabel
                    label={`Role of ${name}`}
                    value={role}
                    options={[...ROLES]}
                    onChange={(to) =>
                      change(name, { role: (to || null) as PlannedCultivar['role'] })
                    }
                  />
                </td>
                <td className="number">
                  <button
                    type="button"
                    className="small"
                    aria-label={`Remove ${name}`}
                    onClick={() => onChange(cultivars.filter((own) => own.name !== name))}
                  >
                    ✕
                  </button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Pager {...pager} />
    </section>
  );
}
