import { type ReactNode, useState } from 'react';
import { PASSWORD_LENGTH } from '#grading';
import { Toggle } from '../ui/controls.tsx';
import { Field } from '../ui/field.tsx';

export function NewPassword({ label }: { label: string }): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <div>
      <Field
        label={label}
        name="password"
        type={shown ? 'text' : 'password'}
        autoComplete="new-password"
        autoCapitalize="none"
        spellCheck={false}
        required
        minLength={PASSWORD_LENGTH.least}
      />
      <div className="row spread">
        <span className="muted">{PASSWORD_LENGTH.least} characters or more.</span>
        <Toggle label="Show" checked={shown} onChange={setShown} />
      </div>
    </div>
  );
}
