import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { counted, type Protocol, protocolNamed, UserError } from '#grading';
import {
  InferencePool,
  type MeasuredPhoto,
  type ModelChoice,
  measuredDiseases,
  namingNotice,
  readModelFile,
  shippedModelPath,
} from '#inference';
import type { GradeOptions } from './command.ts';
import { findInputs, type Input } from './inputs.ts';
import { Output } from './output.ts';
import { startProgress } from './progress.ts';
import { tablesFor } from './tables.ts';

const GPU_PROBE_MS = 30_000;

async function chooseModel(
  pool: InferencePool,
  options: GradeOptions,
  protocol: Protocol,
): Promise<ModelChoice> {
  const path = options.model ? resolve(options.model) : shippedModelPath(protocol);
  const model: ModelChoice = { path, device: options.device === 'gpu' ? 'gpu' : 'cpu' };
  if (model.device === 'cpu' && !options.model) return model;
  await pool.run('probe', { model }, AbortSignal.timeout(GPU_PROBE_MS)).catch((error: Error) => {
    if (error instanceof UserError) throw error;
    if (model.device === 'cpu') throw new UserError(`Cannot run ${path}: ${error.message}`);
    throw new UserError('No usable GPU was found. Use --device cpu, or install a Vulkan driver.');
  });
  return model;
}

/** Yields each result in the order of `items`, with up to `ahead` under way at once. */
async function* inOrder<Item, Result>(
  items: Item[],
  ahead: number,
  work: (item: Item) => Promise<Result>,
) {
  const running: Promise<Result>[] = [];
  for (const item of items) {
    running.push(work(item));
    if (running.length >= ahead) yield* running.splice(0, 1);
  }
  yield* running;
}

export async function grade(paths: string[], options: GradeOptions): Promise<void> {
  const protocol = protocolNamed(options.protocol);
  const { photos, passedOver } = await findInputs(paths, options.out);
  if (passedOver.length) {
    console.error(
      `Passed over ${counted(passedOver.length, 'file')} in formats that are not read, such as ${passedOver[0]}.`,
    );
  }
  if (!photos.length) {
    throw new UserError(
      `There are no JPEG, PNG, WebP, HEIC or TIFF photos in ${paths.join(', ')}.`,
    );
  }
  const pool = new InferencePool(Math.min(photos.length, availableParallelism()));
  try {
    const model = await chooseModel(pool, options, protocol);
    const { manifest } = await readModelFile(model.path);
    const notice = namingNotice(manifest, protocol);
    if (notice) console.error(`note: ${notice}`);
    const tables = tablesFor(protocol, measuredDiseases(manifest, protocol));
    const output = await Output.open(options.out, tables);
    const progress = startProgress(photos.length);

    const gradeOne = async ({
      file,
      image,
      name,
    }: Input): Promise<[string, MeasuredPhoto | Error]> => {
      try {
        const task = {
          // sharp takes a path only as text.
          photo: isUtf8(file) ? file.toString() : await readFile(file),
          model,
          protocol,
          overlay: options.overlays,
          mask: options.masks,
        };
        const graded = await pool.run('grade', task);
        await output.addPictures(name, graded);
        return [image, graded.measured];
      } catch (error) {
        return [image, error as Error];
      } finally {
        progress.advance();
      }
    };

    let [leaves, failed] = [0, 0];
    for await (const [image, result] of inOrder(photos, 8 * pool.size, gradeOne)) {
      if (result instanceof Error) {
        failed++;
        progress.say(`error: ${image}: ${result.message}`);
        continue;
      }
      for (const warning of result.warnings) progress.say(`warning: ${image}: ${warning}`);
      if (options.pixelsPerMm) result.scale = { pixelsPerMm: options.pixelsPerMm, source: 'ruler' };
      await output.addRows(image, result);
      leaves += result.leaves.length;
    }
    progress.stop();
    await output.finish();
    const where = `${join(options.out, 'leaves.csv')} (${model.device.toUpperCase()})`;
    const counts = `${counted(leaves, 'leaf', 'leaves')} in ${counted(photos.length - failed, 'photo')}`;
    console.log(`Graded ${counts}: ${where}`);
    if (failed) {
      console.error(`${counted(failed, 'file')} could not be graded.`);
      process.exitCode = 1;
    }
  } finally {
    await pool.close();
  }
}
