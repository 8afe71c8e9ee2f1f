import { type ReactNode, useRef, useState } from 'react';

/** Something to copy now, since the server keeps only its hash. */
export function Secret({
  label,
  value,
  children,
}: {
  label: string;
  value: string;
  children: ReactNode;
}): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  function copy(): void {
    input.current?.select();
    // The newer clipboard API is absent over plain http.
    if (document.execCommand('copy')) setCopied(value);
  }
  return (
    <div className="notice secret" role="status">
      <p>{children}</p>
      <input ref={input} aria-label={label} readOnly value={value} />
      <button type="button" onClick={copy}>
        {copied === value ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}
