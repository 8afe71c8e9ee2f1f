import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { counted, nameKey } from '#grading';
import { request, useChange } from '../api/client.ts';
import { Toggle } from '../ui/controls.tsx';
import { Field, numberOrNull } from '../ui/field.tsx';
import { amount, localNow } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { CultivarList } from './cultivar-list.tsx';
import {
  type Advice,
  AdviceQuery,
  type PlanInput,
  type Planned,
  type PlannedCultivar,
  SavePlan,
} from './plan.ts';

function startingText({ plan, protocol }: Planned) {
  return {
    isolates: plan?.isolates.join(', ') ?? '',
    days: plan?.days.join(', ') ?? String(protocol.dpi ?? ''),
    replicates: String(plan?.replicates ?? protocol.replicates),
    leaves: String(plan?.leaves ?? protocol.leaves),
    droplets: String(plan?.droplets ?? 1),
    perBatch: String(plan?.perBatch ?? ''),
    seed: String(plan?.seed ?? ''),
  };
}

const itemsOf = (text: string, between: RegExp) =>
  text
    .split(between)
    .map((item) => item.trim())
    .filter(Boolean);
const whole = (text: string) => (/^\s*\d{1,9}\s*$/.test(text) ? Number(text) : -1);

function Summary({ advice, hasCheck }: { advice: Advice; hasCheck: boolean }): ReactNode {
  const { dates, replicates, leaves, photos, checkPercent, detectablePercent, variancesFrom } =
    advice;
  return (
    <div className="stack tight" role="status">
      <p>
        <strong>
          {counted(replicates, 'label')}, {counted(leaves, 'leaf', 'leaves')} and{' '}
          {counted(photos, 'photo')}
        </strong>
        {dates.length > 1 && `, in ${dates.length} batches that each repeat the checks`}.
      </p>
      <p>
        {detectablePercent === null
          ? 'This design is too small to tell any cultivar from a check. Add replicates.'
          : `With a check at ${checkPercent}%, a cultivar at ${amount(detectablePercent, '%', 0)} or less is told apart four times in five.`}
      </p>
      <p className="muted">
        From {variancesFrom ? `the variation in ${variancesFrom}` : 'an assumed, usual variation'}.
        More replicates buy more than more leaves.
      </p>
      {!hasCheck && (
        <p className="notice warning">
          Mark a susceptible check, or nothing will show that the inoculum worked.
        </p>
      )}
    </div>
  );
}

export function PlanForm({
  id,
  planned,
  onDone,
}: {
  id: string;
  planned: Planned;
  onDone(): void;
}): ReactNode {
  const stored = planned.plan;
  const [text, setText] = useState(() => startingText(planned));
  const [mock, setMock] = useState(stored?.mock ?? true);
  const [dates, setDates] = useState(stored?.dates ?? [localNow().slice(0, 10)]);
  const [cultivars, setCultivars] = useState<PlannedCultivar[]>(
    stored?.cultivars ??
      planned.entries.nodes.map(({ cultivar, role }) => ({ name: cultivar.name, role })),
  );
  const draft = useState('');
  const [renaming, setRenaming] = useState(true);
  const isolates = itemsOf(text.isolates, /[,;]/);
  const lacking = (these: string[], those: string[]) =>
    these.filter((name) => !those.some((other) => nameKey(other) === nameKey(name)));
  const [[from, ...moreGone], [to, ...moreNew]] = [
    lacking(stored?.isolates ?? [], isolates),
    lacking(isolates, stored?.isolates ?? []),
  ];
  const respelt = from && to && moreGone.length + moreNew.length === 0 ? { from, to } : null;
  const plan: PlanInput = {
    renamed: respelt && renaming ? [respelt] : [],
    cultivars,
    mock,
    dates,
    isolates,
    days: itemsOf(text.days, /[,;\s]/).map(whole),
    replicates: whole(text.replicates),
    leaves: whole(text.leaves),
    droplets: whole(text.droplets),
    perBatch: numberOrNull(text.perBatch) && whole(text.perBatch),
    seed: numberOrNull(text.seed) && whole(text.seed),
  };
  const complete = cultivars.length > 0 && plan.days.length > 0;
  // Names and sizes can be judged before an isolate is typed.
  const asked = { ...plan, isolates: plan.isolates.length ? plan.isolates : ['?'] };
  const query = useQuery({
    queryKey: ['advice', id, asked],
    queryFn: () => request(AdviceQuery, { id, plan: asked }),
    enabled: complete,
    placeholderData: keepPreviousData,
  });
  const advice = complete ? query.data?.planAdvice : undefined;
  const save = useChange(SavePlan);
  const bound = (name: keyof typeof text) => ({
    value: text[name],
    onChange: ({ target }: { target: HTMLInputElement }) =>
      setText({ ...text, [name]: target.value }),
  });
  const shownDates = (advice?.dates ?? dates).map((date, at) => ({
    date: dates[at] ?? date,
    batch: at + 1,
  }));
  return (
    <div className="columns top">
      <CultivarList
        cultivars={cultivars}
        advice={advice?.names ?? []}
        draft={draft}
        onChange={setCultivars}
      />
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ id, plan }, { onSuccess: onDone });
        }}
      >
        <h2>Design</h2>
        <div className="toolbar">
          <Field
            label="Isolates, with commas between"
            wide
            required
            placeholder="EU13, EU36"
            {...bound('isolates')}
          />
          <Toggle label="A water mock" checked={mock} onChange={setMock} />
        </div>
        {respelt && (
          <div className="notice warning">
            <Toggle
              label={`${respelt.to} is ${respelt.from} under a new name, and keeps its labels and photos`}
              checked={renaming}
              onChange={setRenaming}
            />
          </div>
        )}
        <div className="toolbar">
          <Field
            label="Replicates"
            type="number"
            min={1}
            max={50}
            required
            {...bound('replicates')}
          />
          <Field
            label={planned.protocol.unit === 'LEAFLET' ? 'Leaflets in each' : 'Leaves in each'}
            type="number"
            min={1}
            max={200}
            required
            {...bound('leaves')}
          />
          {planned.protocol.readsSites && (
            <Field
              label="Droplets on each"
              type="number"
              min={1}
              max={8}
              required
              {...bound('droplets')}
            />
          )}
          <Field label="Days to photograph" wide required placeholder="3, 5" {...bound('days')} />
        </div>
        <div className="toolbar">
          <Field
            label="Most cultivars a day"
            type="number"
            min={2}
            max={5000}
            placeholder="All"
            {...bound('perBatch')}
          />
          <Field
            label="Seed of the layout"
            type="number"
            min={0}
            max={999_999_999}
            placeholder="Random"
            {...bound('seed')}
          />
        </div>
        <div className="toolbar">
          {shownDates.map(({ date, batch }) => (
            <Field
              key={batch}
              label={shownDates.length > 1 ? `Batch ${batch} is inoculated on` : 'Inoculated on'}
              type="date"
              required
              value={date}
              onChange={({ target }) =>
                setDates(
                  (batch === 1 && !stored ? [date] : shownDates.map((own) => own.date)).with(
                    batch - 1,
                    target.value,
                  ),
                )
              }
            />
          ))}
        </div>
        {advice && (
          <Summary
            advice={advice}
            hasCheck={cultivars.some(({ role }) => role === 'SUSCEPTIBLE')}
          />
        )}
        <Problem error={save.error ?? query.error} />
        {stored && (
          <p className="muted">
            Labels that are printed keep working. What you drop keeps its data, and is no longer
            due.
          </p>
        )}
        <div className="row">
          <button
            type="submit"
            className="primary"
            disabled={!complete || save.isPending || draft[0].trim() !== ''}
          >
            Save the plan
          </button>
          {stored && (
            <button type="button" onClick={onDone}>
              Cancel
            </button>
          )}
          {(cultivars.length === 0 || draft[0].trim()) && (
            <span className="muted">Add the cultivars first, with “Add these”.</span>
          )}
        </div>
      </form>
    </div>
  );
}
