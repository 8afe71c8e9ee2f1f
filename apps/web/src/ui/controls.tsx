import type { ReactNode } from 'react';

interface ChoiceProps {
  label: string;
  value: string | number | null | undefined;
  options: (readonly [value: string | number, text: string])[];
  onChange(value: string): void;
  hideLabel?: boolean;
}

export function Choice({ label, value, options, onChange, hideLabel }: ChoiceProps): ReactNode {
  return (
    <label className="field">
      {!hideLabel && <span>{label}</span>}
      <select
        aria-label={label}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Toggle({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange(on: boolean): void;
}): ReactNode {
  return (
    <label className="toggle">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

export function Search({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string | null;
  onChange(text: string): void;
}): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      <input
        type="search"
        defaultValue={value ?? ''}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

export function Pager({
  page,
  size,
  total,
  onChange,
}: {
  page: number;
  size: number;
  total: number;
  onChange(page: number): void;
}): ReactNode {
  if (total <= size) return null;
  const last = Math.min(total, (page + 1) * size);
  return (
    <div className="pager no-print">
      <button type="button" disabled={page === 0} onClick={() => onChange(page - 1)}>
        Previous
      </button>
      <span>
        {page * size + 1}–{last} of {total.toLocaleString('en')}
      </span>
      <button type="button" disabled={last === total} onClick={() => onChange(page + 1)}>
        Next
      </button>
    </div>
  );
}

/** Handles a form's submission, giving its fields by name. */
export function onForm(handle: (field: (name: string) => string) => void) {
  return (event: { preventDefault(): void; currentTarget: HTMLFormElement }): void => {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    handle((name) => String(data.get(name) ?? ''));
  };
}
