import type { ReactNode } from 'react';
import type { Outline, Role } from '#tables';
import { Choice } from '../ui/controls.tsx';
import { words } from '../ui/format.ts';

export type Roles = Partial<Record<Role, string>>;

/** The roles that a person may give. Others are shown where they were recognised. */
const OFFERED: Roles = {
  cultivar: 'Cultivar',
  replicate: 'Replicate',
  severity: 'Severity, %',
  grade: 'Grade',
  lesionDiameter: 'Lesion diameter',
  dpi: 'Day (dpi)',
  hpi: 'Hours (hpi)',
  leaf: 'Leaf',
  plant: 'Plant',
  isolate: 'Isolate',
  trial: 'Trial or batch',
  inoculationDate: 'Inoculation date',
  site: 'Site',
  year: 'Year',
  mock: 'Mock (yes or no)',
  excluded: 'Excluded (yes or no)',
};

const labelOf = (role: Role) => OFFERED[role] ?? words(role.replace(/[A-Z]/g, ' $&'));

interface ColumnRolesProps {
  columns: Outline['columns'];
  /** Only what changes. An empty name takes a role away. */
  onChange(roles: Roles): void;
}

export function ColumnRoles({ columns, onChange }: ColumnRolesProps): ReactNode {
  return (
    <ul className="column-roles" aria-label="Columns">
      {columns.map(({ letter, header, name, examples, role, holds }) => {
        const roles = [...new Set([...Object.keys(OFFERED), role ?? 'cultivar'])] as Role[];
        return (
          <li key={letter} className={role || holds ? 'used' : undefined}>
            <p>
              <span className="muted">{letter}</span> <strong>{header || 'No header'}</strong>
            </p>
            <p className="muted">{examples.join(' · ') || 'Empty'}</p>
            <Choice
              hideLabel
              label={`Column ${letter}`}
              value={role}
              options={[
                ['', holds ? `Scores, ${holds}` : 'Not used'],
                ...roles.map((each) => [each, labelOf(each)] as const),
              ]}
              onChange={(given) =>
                onChange({ ...(role && { [role]: '' }), ...(given && { [given]: name }) })
              }
            />
          </li>
        );
      })}
    </ul>
  );
}
