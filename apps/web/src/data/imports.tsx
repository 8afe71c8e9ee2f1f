import type { ReactNode } from 'react';
import { counted } from '#grading';
import { graphql, useChange, useData } from '../api/client.ts';
import { moment } from '../ui/format.ts';
import { Problem } from '../ui/states.tsx';
import { ScoreImport } from './score-import.tsx';

const ImportsQuery = graphql(`
  query ScoreImports($id: ID!) {
    experiment(id: $id) { scoreImports(first: 1000) { nodes { id fileName author createdAt readings undoneBy } } }
  }
`);
const Undo = graphql(`mutation UndoScoreImport($id: ID!) { undoScoreImport(id: $id) { id } }`);

export function Imports({ id, editable }: { id: string; editable: boolean }): ReactNode {
  const imports = useData(ImportsQuery, { id }).data?.experiment?.scoreImports.nodes ?? [];
  const undo = useChange(Undo);
  if (!editable && imports.length === 0) return null;
  return (
    <section className="card long" aria-label="Import scores">
      <h2>{editable ? 'Import scores' : 'Imported scores'}</h2>
      {editable && (
        <>
          <p className="muted">
            Scores by eye or with calipers, from CSV, TSV or Excel: a row for each leaf, or a column
            for each day. Those that are here already are never doubled or replaced.
          </p>
          <ScoreImport key={imports.filter(({ undoneBy }) => undoneBy).length} experimentId={id} />
        </>
      )}
      {editable && imports.length > 0 && <h3>Imported so far</h3>}
      {imports.length > 0 && (
        <ul className="list changes" aria-label="Imports">
          {imports.map(({ id: own, fileName, author, createdAt, readings, undoneBy }) => (
            <li key={own}>
              <div>
                <p className={undoneBy ? 'struck' : undefined}>{fileName}</p>
                <p className="muted">
                  {counted(readings, 'score')} · {author} · {moment(createdAt)}
                  {undoneBy && ` · undone by ${undoneBy}`}
                </p>
                {undo.variables?.id === own && <Problem error={undo.error} />}
              </div>
              {editable && !undoneBy && (
                <button
                  type="button"
                  className="small"
                  disabled={undo.isPending}
                  onClick={() =>
                    confirm(
                      `Take out the ${counted(readings, 'score')} of ${fileName}, with any corrections to them?`,
                    ) && undo.mutate({ id: own })
                  }
                >
                  Undo
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
