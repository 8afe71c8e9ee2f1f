import { type Box, type LeafMask, type Protocol, serveTasks } from '#grading';
import { type Adaptation, adapt, type Lesson } from '../adapt/adapt.ts';
import { type DrawnTray, drawnTrayJpeg } from '../draw/tray.ts';
import { type Line, measureMask, mergeMasks, splitMask } from '../leaf/edit.ts';
import { proposeMask } from '../leaf/propose.ts';
import { type Shape, shapeOf } from '../leaf/shape.ts';
import { type MeasuredPhoto, measurePhoto } from '../measure-photo.ts';
import { type Device, loadModel, type Model } from '../model/networks.ts';
import type { PhotoSource } from '../photo/open.ts';
import { maskPng } from '../render/masks.ts';
import { overlayJpeg } from '../render/overlay.ts';
import { cellsPng, heatMapPng, maskedPartJpeg, previewJpeg, windowJpegs } from '../render/views.ts';

export interface ModelChoice {
  path: string;
  device: Device;
}

export interface Graded {
  measured: MeasuredPhoto;
  overlay?: Uint8Array;
  mask?: Uint8Array;
  /** One for each leaf. */
  shapes?: Shape[];
}

let loaded: { key: string; model: Model } | undefined;

async function modelFor({ path, device }: ModelChoice): Promise<Model> {
  const key = `${device}:${path}`;
  if (loaded?.key !== key) loaded = { key, model: await loadModel(path, device) };
  return loaded.model;
}

const tasks = {
  async grade(task: {
    photo: PhotoSource;
    model: ModelChoice;
    protocol: Protocol;
    overlay?: boolean;
    mask?: boolean;
    shapes?: boolean;
    expectLabels?: boolean;
  }): Promise<Graded> {
    const model = await modelFor(task.model);
    const { measured, overview } = await measurePhoto(
      model,
      task.protocol,
      task.photo,
      task.expectLabels,
    );
    return {
      measured,
      overlay: task.overlay ? await overlayJpeg(measured, overview) : undefined,
      mask: task.mask ? await maskPng(measured) : undefined,
      shapes: task.shapes ? measured.leaves.map(({ mask }) => shapeOf(mask)) : undefined,
    };
  },
  preview: (task: { photo: string }): Promise<Uint8Array> => previewJpeg(task.photo),
  windows: (task: { photo: string; windows: Box[]; side: number }): Promise<Uint8Array[]> =>
    windowJpegs(task.photo, task.windows, task.side),
  heatMap: async (task: {
    photo: string;
    model: ModelChoice;
    mask: LeafMask;
  }): Promise<Uint8Array> => heatMapPng(await modelFor(task.model), task.photo, task.mask),
  maskedPart: (task: { photo: string; mask: LeafMask }): Promise<Uint8Array> =>
    maskedPartJpeg(task.photo, task.mask),
  cellsPng,
  measureMask,
  mergeMasks,
  splitMask: (task: { mask: LeafMask; line: Line }) => splitMask(task.mask, task.line),
  proposeMask: async (task: {
    photo: string;
    model: ModelChoice;
    window: Box;
    protocol?: Protocol;
  }) => proposeMask(await modelFor(task.model), task.photo, task.window, task.protocol),
  adapt: async (task: Lesson & { model: ModelChoice }): Promise<Adaptation> =>
    adapt(await modelFor(task.model), task),
  drawTray: (tray: DrawnTray): Promise<Uint8Array> => drawnTrayJpeg(tray),
  /** Fails where the device cannot run the model. */
  async probe(task: { model: ModelChoice }): Promise<void> {
    const model = await modelFor(task.model);
    await model.tissue({ width: 32, height: 32, data: new Uint8Array(32 * 32 * 3) });
  },
};

export type Tasks = typeof tasks;

// Ctrl-C reaches every process in the group. The parent decides when this one ends.
process.on('SIGINT', () => {});
// Sending a result fails only when the parent has gone.
process.on('error', () => process.exit());

export default serveTasks(tasks);
