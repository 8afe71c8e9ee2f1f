import { UserError } from '#grading';
import { cleanText } from './names.ts';

export interface Placement {
  cultivar: string;
  block: string;
  /** From a folder such as `day 5` or `5dpi`, at any level. */
  dpi: number | null;
}

const DAY = /^(?:(?:day|dpi)[\s_-]*(\d{1,3})|(\d{1,3})[\s_-]*(?:dpi|dai|days?))$/i;
const NAMED_REPLICATE =
  /^(?:rep(?:licate|lication|etition|eat)?|block)[\s_.#-]*(\d{1,3}|[ivx]{1,4}|[a-z])$/i;
const SHORT_REPLICATE = /^r?[\s_.#-]*(\d{1,3}|[ivx]{1,4}|[a-z])$/i;
const CONTAINER = /^(?:tray|dish|plate|box|pot|plant|b)[\s_.#-]*\w{1,3}$/i;
const LAYOUT = 'Photos go in CULTIVAR/REPLICATE/ folders, such as Cara/1/tray.jpg.';

/** "Rep 1", "r01" and "1" are one block, so that it is shared by cultivars however it was typed. */
function blockName(folder: string): string {
  const short = (NAMED_REPLICATE.exec(folder) ?? SHORT_REPLICATE.exec(folder))?.[1];
  return short ? short.replace(/^0+(?=\d)/, '').toUpperCase() : folder.toLowerCase();
}

/**
 * Reads `.../CULTIVAR/REPLICATE/photo`. A path that could as well be `TRIAL/CULTIVAR/photo` or
 * `REPLICATE/CULTIVAR/photo` is refused: a guess would rank the wrong things.
 */
export function placementOf(path: string): Placement {
  const all = path
    .split(/[/\\]/)
    .slice(0, -1)
    .map((folder) => folder.trim())
    .filter(Boolean);
  const day = all.map((folder) => DAY.exec(folder)).findLast(Boolean);
  const folders = all.filter((folder) => !DAY.test(folder));
  const [cultivar, replicate] = folders.slice(-2);
  if (!cultivar || !replicate)
    throw new UserError(`Its cultivar and replicate are not known. ${LAYOUT}`);
  if (NAMED_REPLICATE.test(cultivar)) {
    throw new UserError(
      `"${cultivar}" looks like a replicate, but stands where the cultivar should. ${LAYOUT}`,
    );
  }
  if (![NAMED_REPLICATE, SHORT_REPLICATE, CONTAINER].some((form) => form.test(replicate))) {
    throw new UserError(
      `"${replicate}" does not look like a replicate (1, Rep 2, Block C, Tray 4). ${LAYOUT}`,
    );
  }
  return {
    cultivar: cleanText(cultivar, 'cultivar name'),
    block: blockName(replicate),
    dpi: day ? Number(day[1] ?? day[2]) : null,
  };
}
