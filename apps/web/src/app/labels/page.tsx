'use client';

import { create } from 'qrcode';
import type { ReactNode } from 'react';
import { labelText } from '#grading';
import { Title } from '../../ui/states.tsx';

const SIDE_MM = 30;
const COPIES = Array.from({ length: 16 }, (_, copy) => copy);

const { size, data } = create(labelText({ sideMm: SIDE_MM }), {
  errorCorrectionLevel: 'M',
}).modules;
const PATH = [...data]
  .map((dark, at) => (dark ? `M${at % size} ${Math.floor(at / size)}h1v1h-1z` : ''))
  .join('');

export default function LabelsPage(): ReactNode {
  return (
    <>
      <Title>Scale labels</Title>
      <header className="row spread no-print">
        <div className="page-head">
          <h1>Scale labels</h1>
          <p className="muted">
            Lay one flat beside the leaves, and that photo's areas come in mm². Print at 100%, then
            check with a ruler that a code is {SIDE_MM} mm wide.
          </p>
        </div>
        <button type="button" className="primary" onClick={() => print()}>
          Print
        </button>
      </header>
      <div className="labels">
        {COPIES.map((copy) => (
          <div key={copy} className="label">
            <svg
              width={`${SIDE_MM}mm`}
              height={`${SIDE_MM}mm`}
              viewBox={`0 0 ${size} ${size}`}
              role="img"
              aria-label="QR code"
              shapeRendering="crispEdges"
            >
              <path d={PATH} />
            </svg>
            leafgrade · {SIDE_MM} mm
          </div>
        ))}
      </div>
    </>
  );
}
