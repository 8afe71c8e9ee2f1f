import { blockName, isNamedAsBlock, nameKey, namesMock, UserError } from '#grading';
import { cleanText } from '../names.ts';

export interface Placement {
  cultivar: string;
  block: string;
}

const DAYS = /^(?:(?:day|dpi)[\s_-]*(\d{1,3})|(\d{1,3})[\s_-]*(?:d|dpi|dai|days?))$/i;
const HOURS = /^(\d{1,4})[\s_-]*(?:h|hpi|hai|hours?)$/i;
const DATE = /^(\d{4}[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.]\d{4})$/;
const LAYOUT = 'Photos with no label go in CULTIVAR/REPLICATE/ folders, such as Cara/1/tray.jpg.';

function dayIn(folder: string): number | null {
  const [days, hours] = [DAYS.exec(folder), HOURS.exec(folder)];
  return days ? Number(days[1] ?? days[2]) : hours && Number(hours[1]) / 24;
}

export function foldersOf(path: string): string[] {
  return path
    .split(/[/\\]/)
    .slice(0, -1)
    .map((folder) => folder.trim())
    .filter(Boolean);
}

/** From a folder such as `day 5`, `5dpi` or `72hpi`, at any level. */
export function dayOfFolders(path: string): number | null {
  return (
    foldersOf(path)
      .map(dayIn)
      .findLast((day) => day !== null) ?? null
  );
}

const isNotDay = (folder: string) => dayIn(folder) === null;

/**
 * Reads `.../CULTIVAR/REPLICATE/photo`. A path that looks more like `TRIAL/CULTIVAR/photo` or
 * `REPLICATE/CULTIVAR/photo` is refused: a guess would rank the wrong things.
 */
export function placementOf(path: string): Placement {
  const [cultivar, replicate] = foldersOf(path).filter(isNotDay).slice(-2);
  if (!cultivar || !replicate)
    throw new UserError(`Its cultivar and replicate are not known. ${LAYOUT}`);
  if (isNamedAsBlock(cultivar) || DATE.test(cultivar)) {
    const what = DATE.test(cultivar) ? 'date' : 'replicate';
    throw new UserError(
      `"${cultivar}" looks like a ${what}, but stands where the cultivar should. ${LAYOUT}`,
    );
  }
  const block = blockName(replicate);
  if (!block)
    throw new UserError(
      `"${replicate}" does not look like a replicate (1, Rep 2, Block C, Tray 4). ${LAYOUT}`,
    );
  return { cultivar: cleanText(cultivar, 'cultivar name'), block };
}

/** A mock that is taken for a cultivar or mixed into one would pass for resistance. */
export function checkMockFolder(folders: string[], isolate: string | null): void {
  const folder = folders.find(namesMock);
  if (folder && !namesMock(isolate ?? '')) {
    throw new UserError(
      `"${folder}" looks like a water control. Upload that folder by itself, with "mock" as the isolate.`,
    );
  }
}

/**
 * Whether two paths differ above their cultivar, as `EU13/Cara/1` and `EU36/Cara/1` do. Such folders
 * usually tell isolates or days apart, so their photos must not be taken for one replicate.
 */
export function differAboveCultivar(first: string, second: string): boolean {
  const above = (path: string) =>
    foldersOf(path).filter(isNotDay).slice(0, -2).map(nameKey).reverse();
  const others = above(second);
  return above(first).some((folder, level) => folder !== (others[level] ?? folder));
}
