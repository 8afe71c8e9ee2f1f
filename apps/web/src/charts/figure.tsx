import { createContext, type ReactNode, use, useRef } from 'react';
import { downloadCsv, type TableRow } from '../ui/download.ts';
import { savePng, saveSvg } from './export.ts';

/** What the names of saved files start with. */
export const FilePrefix = createContext('leafgrade');

interface FigureProps {
  title: string;
  caption: string;
  table(): TableRow[];
  children: ReactNode;
}

export function Figure({ title, caption, table, children }: FigureProps): ReactNode {
  const chart = useRef<HTMLDivElement>(null);
  const name = `${use(FilePrefix)} - ${title}`;
  const saveWith = (save: typeof saveSvg) => () => {
    const svg = chart.current?.querySelector('svg');
    if (svg) save(svg, name);
  };
  return (
    <figure className="card" aria-label={title}>
      <div className="row spread">
        <h2>{title}</h2>
        <div className="row tight no-print">
          <button type="button" className="small" onClick={saveWith(saveSvg)}>
            SVG
          </button>
          <button type="button" className="small" onClick={saveWith(savePng)}>
            PNG
          </button>
          <button type="button" className="small" onClick={() => downloadCsv(name, table())}>
            CSV
          </button>
        </div>
      </div>
      <div ref={chart} className="chart">
        {children}
      </div>
      <figcaption className="muted">{caption}</figcaption>
    </figure>
  );
}
