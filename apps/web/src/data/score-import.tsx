import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { counted } from '#grading';
import type { ImportReport } from '#tables';
import { send } from '../api/client.ts';
import { Choice } from '../ui/controls.tsx';
import { Field, FileButton } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';
import { href } from '../ui/url.ts';
import { ColumnRoles, type Roles } from './column-roles.tsx';
import { ScorePreview } from './score-preview.tsx';

const UNITS = [
  ['', 'As the headers say'],
  ['percent', 'Percent of the leaf'],
  ['grade', 'Grades'],
  ['mm', 'Lesion diameters'],
] as const;

type Settings = Partial<Record<'sheet' | 'unit' | 'isolate' | 'date' | 'dpi', string>>;

interface Chosen {
  file: File;
  /** Tells a file that was corrected and chosen again from the earlier one. */
  at: number;
}

interface MappingProps extends Chosen {
  experimentId: string;
  onEnd(report?: ImportReport): void;
}

function Mapping({ experimentId, file, at, onEnd }: MappingProps): ReactNode {
  const queries = useQueryClient();
  const [settings, setSettings] = useState<Settings>({});
  const [roles, setRoles] = useState<Roles>({});
  const column = Object.entries(roles).map(([role, name]) => `${role}=${name}`);
  const params = { experimentId, name: file.name, ...settings, column };
  const put = (preview: boolean) =>
    send<ImportReport>(href('/files/scores', { ...params, preview }), {
      method: 'PUT',
      body: file,
    });
  const preview = useQuery({
    queryKey: ['scores', at, params],
    queryFn: () => put(true),
    placeholderData: keepPreviousData,
    retry: false,
    // Each asking sends the file, and the import checks it again anyway.
    staleTime: 'static',
    gcTime: 0,
  });
  const store = useMutation({
    mutationFn: () => put(false),
    onSuccess(report) {
      onEnd(report);
      queries.invalidateQueries();
    },
  });
  const report = preview.data;
  const set = (change: Settings) => setSettings({ ...settings, ...change });
  // On leaving the field, since each change sends the file again.
  const typed = (name: keyof Settings): ComponentProps<'input'> => ({
    onBlur: ({ target }) => set({ [name]: target.value || undefined }),
    onKeyDown: ({ key, currentTarget }) => key === 'Enter' && currentTarget.blur(),
  });
  const sound = report && !report.obstacle && !report.problemCount && !preview.isPlaceholderData;
  return (
    <>
      <div className="toolbar">
        {report && report.outline.sheets.length > 1 && (
          <Choice
            label="Sheet"
            value={settings.sheet ?? report.outline.sheet}
            options={report.outline.sheets.map((name) => [name, name])}
            onChange={(sheet) => {
              set({ sheet });
              setRoles({});
            }}
          />
        )}
        <Choice
          label="Scores are"
          value={settings.unit}
          options={[...UNITS]}
          onChange={(unit) => set({ unit })}
        />
        <Field label="Isolate, if the table has none" maxLength={200} {...typed('isolate')} />
        <Field label="Inoculated on, if it has no date" type="date" {...typed('date')} />
        <Field label="Day, if it has none" type="number" min={0} max={365} {...typed('dpi')} />
      </div>
      <Problem error={preview.error} />
      {preview.isPending && <p className="loading">Reading {file.name}…</p>}
      {report && (
        <div className="stack snug" aria-busy={preview.isPlaceholderData}>
          <ColumnRoles
            columns={report.outline.columns}
            onChange={(change) => {
              set({ sheet: report.outline.sheet ?? undefined });
              setRoles({ ...roles, ...change });
            }}
          />
          <ScorePreview report={report} />
        </div>
      )}
      <Problem error={store.error} />
      <div className="row">
        <button
          type="button"
          className="primary"
          disabled={!sound || !report.added || store.isPending}
          onClick={() => store.mutate()}
        >
          {store.isPending
            ? 'Importing…'
            : sound
              ? `Import ${counted(report.added, 'score')}`
              : 'Import'}
        </button>
        <button type="button" disabled={store.isPending} onClick={() => onEnd()}>
          Cancel
        </button>
        <span className="muted">Nothing is stored until you import.</span>
      </div>
    </>
  );
}

export function ScoreImport({ experimentId }: { experimentId: string }): ReactNode {
  const [chosen, setChosen] = useState<Chosen>();
  const [done, setDone] = useState<ImportReport>();
  return (
    <>
      <div className="row">
        <FileButton
          accept=".csv,.tsv,.txt,.xlsx,.xlsm"
          onFiles={async ([file]) => {
            if (!file) return;
            setDone(undefined);
            // A copy, since a browser refuses to send a file that has been saved again meanwhile.
            setChosen({ file: new File([await file.arrayBuffer()], file.name), at: Date.now() });
          }}
        >
          {chosen ? 'Choose again' : 'Choose a table'}
        </FileButton>
        {chosen && <strong className="file-name">{chosen.file.name}</strong>}
        {done && <span role="status">Imported {counted(done.added, 'score')}.</span>}
      </div>
      {chosen && (
        <Mapping
          // A corrected file keeps the columns that were chosen for it.
          key={chosen.file.name}
          experimentId={experimentId}
          {...chosen}
          onEnd={(report) => {
            setDone(report);
            setChosen(undefined);
          }}
        />
      )}
    </>
  );
}
