import { type FileWithPath, fromEvent } from 'file-selector';
import { type ReactNode, type SyntheticEvent, useRef, useState } from 'react';
import { Problem } from '../ui/states.tsx';
import { startUpload } from './uploads.ts';

export function DropZone({ experimentId }: { experimentId: string }): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const [error, setError] = useState<Error | null>(null);

  async function take(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    setOver(false);
    if (!form.current?.reportValidity()) return;
    const details = Object.fromEntries(new FormData(form.current)) as Record<string, string>;
    const files = (await fromEvent(event)) as FileWithPath[];
    const dropped = files.map((file) => ({
      file,
      path: (file.relativePath ?? file.name).replace(/^\.?\//, ''),
    }));
    const started = startUpload(experimentId, dropped, details);
    setError(
      started
        ? null
        : new Error('There are no JPEG, PNG, WebP, HEIC or TIFF photos in that folder.'),
    );
    // Otherwise the same folder, chosen again, raises no event.
    if (picker.current) picker.current.value = '';
  }

  return (
    <form ref={form} className="card no-print" onSubmit={(event) => event.preventDefault()}>
      <div className="toolbar">
        <label className="field">
          <span>Isolate, or “mock” (optional)</span>
          <input name="isolate" maxLength={200} />
        </label>
        <label className="field">
          <span>Inoculated on (optional)</span>
          <input name="date" type="date" />
        </label>
        <label className="field">
          <span>Days after inoculation (optional)</span>
          <input name="dpi" type="number" min={0} max={365} />
        </label>
        <label className="toggle">
          <input name="move" type="checkbox" value="true" /> Move photos that are here already, to
          correct their place
        </label>
      </div>
      <section
        aria-label="Drop a folder of photos"
        className={`drop${over ? ' over' : ''}`}
        onDrop={take}
        onDragLeave={() => setOver(false)}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
      >
        <h2>Drop a folder of photos here</h2>
        <p className="muted">
          Laid out as <code>CULTIVAR/REPLICATE/photo</code>, such as <code>Cara/1/tray.jpg</code>. A
          folder named like <code>Day 5</code> gives the day.
        </p>
        <button type="button" className="primary" onClick={() => picker.current?.click()}>
          Choose a folder
        </button>
        <input ref={picker} type="file" hidden onChange={take} {...{ webkitdirectory: '' }} />
      </section>
      <Problem error={error} />
    </form>
  );
}
