import { useMutation, useQuery } from '@tanstack/react-query';
import { type FileWithPath, fromEvent } from 'file-selector';
import { type ReactNode, useState } from 'react';
import { counted, type ListedPhoto } from '#grading';
import { send } from '../api/client.ts';
import { Toggle } from '../ui/controls.tsx';
import { Field, FileButton, Pick } from '../ui/field.tsx';
import { localNow } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { type Batch, type Dropped, readNames } from './names.ts';
import { startUpload } from './uploads.ts';

const NO_DETAILS = { isolate: '', date: '', dpi: '', side: '', pattern: '', layout: '', move: '' };
const PREVIEWED = 8;

const droppedOf = (files: FileWithPath[]): Dropped[] =>
  files.map((file) => ({
    file,
    path: (file.relativePath || file.webkitRelativePath || file.name).replace(/^\.?\//, ''),
  }));

function Preview({
  batch: { photos },
  onSend,
  onCancel,
}: {
  batch: Batch;
  onSend(): void;
  onCancel(): void;
}): ReactNode {
  const unread = photos.filter(({ problem }) => problem);
  const shown = [...unread.slice(0, PREVIEWED / 2), ...photos.filter(({ place }) => place)].slice(
    0,
    PREVIEWED,
  );
  return (
    <section className="stack snug" aria-label="How the names are read">
      <p>
        <strong>
          {photos.length - unread.length} of {counted(photos.length, 'name')} can be read.
        </strong>{' '}
        {unread.length > 0 && 'The others will wait in the inbox, unless they show a label.'}
      </p>
      <table>
        <tbody>
          {shown.map(({ path, place, problem }) => (
            <tr key={path}>
              <th scope="row">{path}</th>
              <td className={problem ? 'worse' : undefined}>{place ?? problem}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="row">
        <button type="button" className="primary" onClick={onSend}>
          Upload {counted(photos.length, 'photo')}
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </section>
  );
}

export function DropZone({
  experimentId,
  planned,
}: {
  experimentId: string;
  planned: boolean;
}): ReactNode {
  const [over, setOver] = useState(false);
  const [details, setDetails] = useState(NO_DETAILS);
  const [held, setHeld] = useState<Dropped[]>([]);
  const sheet = useMutation({
    mutationFn: (file: File) =>
      send<{ rows: ListedPhoto[] }>(
        `/files/lists/photos?${new URLSearchParams({ name: file.name })}`,
        { method: 'PUT', body: file },
      ),
  });
  const rows = sheet.data?.rows ?? [];
  const preview = useQuery({
    queryKey: [
      'names',
      experimentId,
      held.map(({ path, file }) => [path, file.lastModified]),
      details,
      rows,
    ],
    queryFn: () => readNames(experimentId, held, details, rows),
    enabled: held.length > 0,
    gcTime: 0,
  });
  const upload = useMutation({
    async mutationFn({ files, more }: { files: Dropped[]; more?: object }) {
      const batch = await readNames(experimentId, files, { ...details, ...more }, rows);
      // Names that were meant to be read, or of which none can be, are shown before anything is sent.
      const doubtful =
        details.pattern ||
        rows.length ||
        (!planned && batch.photos.every(({ problem }) => problem));
      if (doubtful && !more) setHeld(files);
      else startUpload(experimentId, batch);
    },
  });
  const take = (files: File[]) => upload.mutate({ files: droppedOf(files) });
  const shoot = ([file]: File[]) => {
    const takenAt = localNow();
    if (file)
      upload.mutate({
        files: [{ file, path: `Camera ${takenAt.replaceAll(':', '.')} ${file.name}` }],
        more: { takenAt },
      });
  };
  const bound = (name: keyof typeof details) => ({
    value: details[name],
    onChange: ({ target }: { target: { value: string } }) =>
      setDetails({ ...details, [name]: target.value }),
  });
  const facts = (
    <div className="toolbar">
      <Field label="Isolate, or “mock”" maxLength={200} {...bound('isolate')} />
      <Field label="Inoculated on" type="date" {...bound('date')} />
      <Field label="Days after inoculation" type="number" min={0} max={365} {...bound('dpi')} />
      <Pick
        label="Side of the leaves"
        options={[
          ['', 'Usual'],
          ['upper', 'Upper'],
          ['under', 'Under'],
        ]}
        {...bound('side')}
      />
    </div>
  );

  return (
    <section className="card no-print">
      {!planned && facts}
      <section
        aria-label="Drop a folder of photos"
        className={`drop${over ? ' over' : ''}`}
        onDrop={async (event) => {
          event.preventDefault();
          setOver(false);
          take((await fromEvent(event)) as File[]);
        }}
        onDragLeave={() => setOver(false)}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
      >
        <h2>Drop a folder of photos here</h2>
        <p className="muted">
          {planned ? (
            'Each photo finds its replicate by its label, and its day by its capture time. File names do not matter.'
          ) : (
            <>
              Laid out as <code>CULTIVAR/REPLICATE/photo</code>, such as{' '}
              <code>Cara/1/tray.jpg</code>. A folder named like <code>Day 5</code> gives the day.
            </>
          )}
        </p>
        <div className="row centred">
          <FileButton primary onFiles={take} {...{ webkitdirectory: '' }}>
            Choose a folder
          </FileButton>
          <FileButton multiple accept="image/*,.heic,.heif" onFiles={take}>
            Choose photos
          </FileButton>
          <span className="touch-only">
            <FileButton primary accept="image/*" capture="environment" onFiles={shoot}>
              Take a photo
            </FileButton>
          </span>
        </div>
      </section>
      <details open={held.length > 0 || undefined}>
        <summary>
          {planned ? 'Photos with no label or no capture time' : 'Other ways to name photos'}
        </summary>
        <div className="stack snug">
          {planned && facts}
          <div className="toolbar">
            <Field
              label="Pattern of the file names"
              wide
              placeholder="{cultivar}_{replicate}_d{day}*"
              {...bound('pattern')}
            />
            <FileButton
              accept=".csv,.tsv,.txt,.xlsx"
              onFiles={([file]) => file && sheet.mutate(file)}
            >
              {sheet.data ? sheet.variables.name : 'Use a sheet'}
            </FileButton>
            {sheet.data && (
              <button type="button" aria-label="Drop the sheet" onClick={sheet.reset}>
                ✕
              </button>
            )}
            {sheet.data && (
              <Field
                label="Several in a photo lie in"
                placeholder="rows, columns, 2x3"
                {...bound('layout')}
              />
            )}
          </div>
          <p className="muted">
            A pattern may also have <code>{'{isolate}'}</code>, <code>{'{date}'}</code> and{' '}
            <code>{'{side}'}</code>. A sheet has the columns File, Cultivar and Replicate, and may
            have Isolate and Day. You see how the names are read before anything is sent.
          </p>
          <Toggle
            label="Move photos that are here already, to correct their place"
            checked={Boolean(details.move)}
            onChange={(on) => setDetails({ ...details, move: on ? 'true' : '' })}
          />
        </div>
      </details>
      {held.length > 0 && preview.data && (
        <Preview
          batch={preview.data}
          onCancel={() => setHeld([])}
          onSend={() => {
            startUpload(experimentId, preview.data);
            setHeld([]);
          }}
        />
      )}
      <Problem error={sheet.error ?? upload.error ?? preview.error} />
    </section>
  );
}
