import Link from 'next/link';
import { type ReactNode, useRef, useState } from 'react';
import { useUrl } from '../ui/url.ts';
import { SNIPPETS, type Source } from './snippets.ts';

const LANGUAGES = Object.keys(SNIPPETS) as (keyof typeof SNIPPETS)[];

export function GetData({ experimentId, snapshot }: Omit<Source, 'url'>): ReactNode {
  const url = useUrl();
  const language = LANGUAGES.find((known) => known === url.text('language')) ?? 'R';
  const code = SNIPPETS[language]({ url: location.origin, experimentId, snapshot });
  const block = useRef<HTMLTextAreaElement>(null);
  const [copied, setCopied] = useState<string>();
  function copy(): void {
    block.current?.select();
    // The newer clipboard API is absent over plain http.
    if (document.execCommand('copy')) setCopied(code);
  }
  return (
    <section className="card long" aria-label="Get the data">
      <h2>Get the data</h2>
      <p className="muted">
        Make a read-only token on <Link href="/account/">your account page</Link>, and set it as the
        environment variable <code>LEAFGRADE_TOKEN</code>. The{' '}
        <Link href="/explorer/">explorer</Link> describes every field and filter of{' '}
        <code>leafRows</code>.
      </p>
      <div className="row spread">
        <fieldset className="segments" aria-label="Language">
          {LANGUAGES.map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === language}
              onClick={() => url.set({ language: each })}
            >
              {each}
            </button>
          ))}
        </fieldset>
        <button type="button" onClick={copy}>
          {copied === code ? 'Copied' : 'Copy'}
        </button>
      </div>
      <textarea
        ref={block}
        className="snippet"
        aria-label={`${language} code`}
        readOnly
        wrap="off"
        rows={code.trimEnd().split('\n').length + 1}
        value={code}
      />
    </section>
  );
}
