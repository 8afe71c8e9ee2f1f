import { useEffect, useEffectEvent } from 'react';

/** Shortcuts by `KeyboardEvent.key`, in lower case. They are off while someone types. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    const typing = target.matches('input:not([type=checkbox], [type=range]), select, textarea');
    const pressing = event.key === 'Enter' && target.matches('button, a, summary');
    const key = `${event.ctrlKey || event.metaKey ? 'ctrl+' : ''}${event.key.toLowerCase()}`;
    // A key that is held down must not accept a whole queue unseen.
    if (typing || pressing || event.altKey || event.repeat || !actions[key]) return;
    event.preventDefault();
    actions[key]();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
