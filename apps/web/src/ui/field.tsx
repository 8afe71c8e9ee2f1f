import type { ComponentProps, ReactNode } from 'react';

interface Labelled {
  label: string;
  wide?: boolean;
}

/** An input of a form that is read when it is submitted. */
export function Field({ label, wide, ...input }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <label className={wide ? 'field wide' : 'field'}>
      <span>{label}</span>
      <input {...input} />
    </label>
  );
}

export function Pick({
  label,
  wide,
  options,
  ...select
}: Labelled &
  ComponentProps<'select'> & {
    options: (readonly [value: string | number, text: string])[];
  }): ReactNode {
  return (
    <label className={wide ? 'field wide' : 'field'}>
      <span>{label}</span>
      <select aria-label={label} {...select}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A button that opens the file chooser. */
export function FileButton({
  children,
  primary,
  onFiles,
  ...input
}: ComponentProps<'input'> & { primary?: boolean; onFiles(files: File[]): void }): ReactNode {
  return (
    <label className={`button file${primary ? ' primary' : ''}`}>
      {children}
      <input
        type="file"
        {...input}
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // Otherwise the same files, chosen again, raise no event.
          target.value = '';
        }}
      />
    </label>
  );
}

export const numberOrNull = (text: string): number | null =>
  text.trim() === '' ? null : Number(text);
