import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { send } from '../api/client.ts';
import { onForm } from '../ui/controls.tsx';
import { Field, FileButton } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';

/** Makes an experiment of another installation's archive, and opens it. */
export function ArchiveImport(): ReactNode {
  const [router, queries] = [useRouter(), useQueryClient()];
  const [file, setFile] = useState<File>();
  const restore = useMutation({
    mutationFn: (name: string) =>
      send<{ id: string }>(href('/files/archives', { name }), { method: 'PUT', body: file }),
    onSuccess({ id }) {
      queries.invalidateQueries();
      router.push(href('/experiment/', { id }));
    },
  });
  return (
    <form
      className="card no-print"
      aria-label="Import an archive"
      onSubmit={onForm((field) => restore.mutate(field('name')))}
    >
      <h2>Import an archive</h2>
      <p className="muted">
        A whole experiment, with its photos, as the Data tab of any leafgrade exports it.
      </p>
      <div className="row">
        <FileButton
          accept=".zip"
          disabled={restore.isPending}
          onFiles={([chosen]) => {
            restore.reset();
            setFile(chosen);
          }}
        >
          {file ? 'Choose again' : 'Choose an archive'}
        </FileButton>
        {file && <strong className="file-name">{file.name}</strong>}
      </div>
      {file && (
        <div className="toolbar">
          <Field label="Name, if not its own" wide name="name" maxLength={200} />
          <button type="submit" className="primary" disabled={restore.isPending}>
            {restore.isPending ? 'Sending and checking…' : 'Import'}
          </button>
        </div>
      )}
      <Problem error={restore.error} />
    </form>
  );
}
