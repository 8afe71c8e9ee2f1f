import { counted } from '#grading';
import { list } from '#statistics';
import type { PlannedCultivar, StoredPlan } from './plan.ts';

interface Whole {
  plan: StoredPlan;
  cultivars: PlannedCultivar[];
}

const SETTINGS: Record<keyof StoredPlan, string> = {
  isolates: 'isolates',
  mock: 'mock',
  replicates: 'replicates',
  leaves: 'leaves',
  droplets: 'droplets',
  days: 'days',
  dates: 'dates',
  perBatch: 'cultivars a day',
  seed: 'seed',
};

function shown(value: StoredPlan[keyof StoredPlan]): string {
  if (Array.isArray(value)) return list(value, value.length);
  return typeof value === 'boolean' ? (value ? 'on' : 'off') : String(value ?? 'all');
}

/** For the history. Null where nothing changed. */
export function planChangeText(before: Whole | null, { plan, cultivars }: Whole): string | null {
  if (!before) {
    const { isolates, mock, dates, replicates, leaves, days } = plan;
    return `Planned ${counted(cultivars.length, 'cultivar')} with ${list([...isolates, ...(mock ? ['a mock'] : [])])} on ${list(dates)}, ${replicates} × ${leaves} leaves, day ${list(days)}`;
  }
  const rolesOf = (some: PlannedCultivar[]) =>
    new Map(some.map(({ name, role }) => [name, role?.toLowerCase() ?? 'tested']));
  const [was, is] = [rolesOf(before.cultivars), rolesOf(cultivars)];
  const only = (verb: string, these: typeof was, those: typeof was) => {
    const names = [...these.keys()].filter((name) => !those.has(name));
    return names.length ? [`${verb} ${list(names, 50)}`] : [];
  };
  const parts = [
    ...only('added', is, was),
    ...only('dropped', was, is),
    ...[...is].flatMap(([name, role]) =>
      (was.get(name) ?? role) === role ? [] : `${name} from ${was.get(name)} to ${role}`,
    ),
    ...(Object.keys(SETTINGS) as (keyof StoredPlan)[]).flatMap((key) => {
      const [from, to] = [shown(before.plan[key]), shown(plan[key])];
      return from === to ? [] : `${SETTINGS[key]} from ${from} to ${to}`;
    }),
  ];
  return parts.length ? `Changed the plan: ${parts.join('; ')}` : null;
}
