import { createRequire } from 'node:module';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { create as createQrCode } from 'qrcode';
import { labelText, UserError } from '#grading';
import { groupBy } from '#statistics';
import type { Context } from '../context.ts';
import { formatDate } from '../dates.ts';
import { trialById } from '../editing.ts';
import { wholeNumber } from '../names.ts';
import { type NamedReplicate, WITH_NAMES } from '../replicates.ts';

export interface Printing {
  paper: keyof typeof PAPERS;
  /** Replicates on each tray sheet. Null prints labels to cut out. */
  perSheet: number | null;
  /** Leaves the cultivar off. */
  blind: boolean;
  batch: number | null;
}

// All lengths are in millimetres.
export const PAPERS = { a4: [210, 297], letter: [215.9, 279.4] } as const;
const POINTS = 72 / 25.4;
const CODE_SIDE = 25;
const LABEL = { width: 64, height: 35, inset: 5 };
const MARK = { side: 18, inset: 3.5 };
const MARGIN = 9;
const RULER = 100;

/** PDF's own fonts garble what is not Western European. */
const font = (file: string) =>
  createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${file}.ttf`);

type Pdf = PDFKit.PDFDocument;

function drawCode(pdf: Pdf, text: string, left: number, top: number, side = CODE_SIDE): void {
  const { modules } = createQrCode(text, { errorCorrectionLevel: 'Q' });
  const step = side / modules.size;
  for (let row = 0; row < modules.size; row++) {
    for (let column = 0; column < modules.size; column++) {
      if (modules.get(row, column)) pdf.rect(left + column * step, top + row * step, step, step);
    }
  }
  pdf.fill('black');
}

function linesOf(
  { cultivar, block, position, labelCode, inoculation }: NamedReplicate,
  blind: boolean,
) {
  const { isolate, date } = inoculation;
  return {
    title: blind ? `No. ${position}` : cultivar.name,
    details: [
      isolate?.name,
      `Rep ${block}${blind ? '' : ` · no. ${position}`}`,
      date && formatDate(date),
      labelCode,
    ],
  };
}

function drawText(
  pdf: Pdf,
  replicate: NamedReplicate,
  blind: boolean,
  left: number,
  top: number,
  width: number,
): void {
  const { title, details } = linesOf(replicate, blind);
  pdf.font('bold').fontSize(3.9);
  // A clone's name differs from the next in its last digits, so it shrinks and is not cut short.
  for (let size = 3.6; size > 1 && pdf.heightOfString(title, { width }) > 9.5; size -= 0.3)
    pdf.fontSize(size);
  pdf.text(title, left, top, { width, height: 10 }).font('plain').fontSize(2.9);
  for (const [line, text] of details.entries())
    pdf.text(text ?? '', left, top + 10.5 + 3.7 * line, { width, height: 3.7, ellipsis: true });
}

function startPage(pdf: Pdf, [width, height]: readonly number[], title: string): void {
  const [across = 0, down = 0] = [width, height];
  pdf
    .addPage({ size: [across * POINTS, down * POINTS], margin: 0 })
    .scale(POINTS)
    .lineWidth(0.15);
  const y = down - MARGIN;
  pdf.moveTo(MARGIN, y).lineTo(MARGIN + RULER, y);
  for (let x = 0; x <= RULER; x += 10) pdf.moveTo(MARGIN + x, y).lineTo(MARGIN + x, y - 2);
  pdf.stroke('black').font('plain').fontSize(2.5);
  const room = across - RULER - 2 * MARGIN - 4;
  pdf.text(`This line must be ${RULER} mm long: print at 100%.`, MARGIN, y - 5.5, {
    lineBreak: false,
  });
  pdf.text(title, MARGIN + RULER + 4, y - 3, {
    width: room,
    height: 3,
    align: 'right',
    ellipsis: true,
  });
}

function* labelPages(
  pdf: Pdf,
  replicates: NamedReplicate[],
  { paper, blind }: Printing,
  title: string,
): Generator<void> {
  const [width, height] = PAPERS[paper];
  const [columns, rows] = [3, Math.floor((height - 2 * MARGIN - 8) / LABEL.height)];
  for (const [at, replicate] of replicates.entries()) {
    if (at % (columns * rows) === 0) yield startPage(pdf, PAPERS[paper], title);
    const left = (width - columns * LABEL.width) / 2 + (at % columns) * LABEL.width;
    const top = MARGIN + (Math.floor(at / columns) % rows) * LABEL.height;
    pdf.rect(left, top, LABEL.width, LABEL.height).stroke('#bbbbbb');
    drawCode(
      pdf,
      labelText({ sideMm: CODE_SIDE, code: replicate.labelCode }),
      left + LABEL.inset,
      top + LABEL.inset,
    );
    const textLeft = 2 * LABEL.inset + CODE_SIDE - 1;
    drawText(
      pdf,
      replicate,
      blind,
      left + textLeft,
      top + LABEL.inset - 0.5,
      LABEL.width - textLeft - 1.5,
    );
    pdf.fontSize(2).text(title, left + textLeft, top + LABEL.height - 4, {
      width: LABEL.width - textLeft - 1.5,
      height: 2.5,
      ellipsis: true,
    });
  }
}

/** A sheet lies under the leaves. Each replicate has a row, with its label at the left. */
function* sheetPages(
  pdf: Pdf,
  replicates: NamedReplicate[],
  { paper, blind }: Printing,
  title: string,
  perSheet: number,
): Generator<void> {
  const [height, width] = PAPERS[paper];
  const rowHeight = (height - 2 * MARGIN - 8) / perSheet;
  // Isolates never share a tray, and neither do blocks.
  for (const block of groupBy(replicates, (row) => `${row.inoculationId} ${row.block}`).values()) {
    for (let first = 0; first < block.length; first += perSheet) {
      yield startPage(pdf, [width, height], title);
      // Marks that lie far apart tell a leaning camera from a curled sheet.
      const [left, mark] = [
        width - MARGIN - MARK.inset - MARK.side,
        labelText({ sideMm: MARK.side }),
      ];
      for (const top of [MARK.inset, perSheet * rowHeight - MARK.inset - MARK.side])
        drawCode(pdf, mark, left, MARGIN + top, MARK.side);
      const own = block.slice(first, first + perSheet);
      for (const [row, replicate] of own.entries()) {
        const top = MARGIN + row * rowHeight;
        pdf.rect(MARGIN, top, width - 2 * MARGIN, rowHeight).stroke('#bbbbbb');
        const text = labelText({
          sideMm: CODE_SIDE,
          code: replicate.labelCode,
          onSheet: own.length,
        });
        const codeTop = top + rowHeight / 2 - CODE_SIDE - 3;
        drawCode(pdf, text, MARGIN + LABEL.inset, codeTop);
        drawText(
          pdf,
          replicate,
          blind,
          MARGIN + LABEL.inset,
          codeTop + CODE_SIDE + 4,
          CODE_SIDE + 3,
        );
      }
    }
  }
}

/** The planned replicates, in the order in which they are laid out. */
export function plannedReplicates(
  { db }: Context,
  ids: number[],
  batch: number | null = null,
): Promise<NamedReplicate[]> {
  return db.replicate
    .findMany({
      where: {
        planned: true,
        inoculation: { experimentId: { in: ids }, plannedBatch: batch ?? undefined },
      },
      include: WITH_NAMES,
    })
    .then((rows) =>
      rows.sort(
        (a, b) =>
          (a.inoculation.plannedBatch ?? 0) - (b.inoculation.plannedBatch ?? 0) ||
          a.inoculationId - b.inoculationId ||
          Number(a.block) - Number(b.block) ||
          (a.position ?? 0) - (b.position ?? 0),
      ),
    );
}

/** `open` is called once nothing can be refused any more. */
export async function printLabels(
  context: Context,
  experimentId: number,
  printing: Printing,
  open: (name: string) => Writable,
): Promise<void> {
  const { name } = await trialById(context, experimentId);
  const { perSheet, batch } = printing;
  if (perSheet !== null) wholeNumber(perSheet, 'number of replicates on a sheet', 1, 3);
  const replicates = await plannedReplicates(context, [experimentId], batch);
  if (replicates.length === 0) throw new UserError('There is nothing to label. Save a plan first.');
  const { default: PdfDocument } = await import('pdfkit');
  const pdf = new PdfDocument({
    autoFirstPage: false,
    info: { Title: name },
    font: font('DejaVuSansCondensed'),
  });
  pdf
    .registerFont('plain', font('DejaVuSansCondensed'))
    .registerFont('bold', font('DejaVuSansCondensed-Bold'));
  const sent = pipeline(pdf, open(`${name} ${perSheet ? 'tray sheets' : 'labels'}.pdf`));
  const draw = async () => {
    const pages = perSheet
      ? sheetPages(pdf, replicates, printing, name, perSheet)
      : labelPages(pdf, replicates, printing, name);
    // Other requests get a turn between pages.
    for (const _ of pages) await setImmediate();
    pdf.end();
  };
  await Promise.all([sent, draw()]);
}
