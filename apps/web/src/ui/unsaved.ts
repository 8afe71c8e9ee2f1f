import { useEffect } from 'react';

/** Asks before a link, a reload or closing the tab throws work away. */
export function useUnsaved(unsaved: boolean, question: string): void {
  useEffect(() => {
    if (!unsaved) return;
    const stop = new AbortController();
    const ask = (event: MouseEvent) => {
      if (!(event.target as Element).closest('a[href]') || confirm(question)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener('click', ask, { capture: true, signal: stop.signal });
    addEventListener('beforeunload', (event) => event.preventDefault(), { signal: stop.signal });
    return () => stop.abort();
  }, [unsaved, question]);
}
