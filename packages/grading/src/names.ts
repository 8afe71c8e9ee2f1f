/** Names with the same key are one name, whatever their case and spacing. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\u200b\ufeff]/g, '');
}

export function namesMock(name: string): boolean {
  return /^(mock|water|h2o|(un|non)-?inoculated)([-_]?(control|inoculated))?$/.test(nameKey(name));
}

const ROMAN = ['i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix', 'x', 'xi', 'xii'];
const GAP = '[\\s_.#-]*';
const MARK = `\\d{1,3}|${ROMAN.join('|')}|[a-z]`;
const BLOCK_WORD = '(?:rep(?:licate|lication|etition|eat)?|block)';
const NAMED_BLOCK = new RegExp(`^${BLOCK_WORD}(?=[^a-z]|[ivx])${GAP}(${MARK})$`);
const SHORT_BLOCK = new RegExp(`^(?:[rb]${GAP}(?=\\d))?(${MARK})$`);
const CONTAINER = new RegExp(`^(tray|dish|plate|box|pot|plant)(?=[^a-z])${GAP}(${MARK})$`);

function plainMark(mark: string): string {
  return String(ROMAN.indexOf(mark) + 1 || (/\d/.test(mark) ? Number(mark) : mark.toUpperCase()));
}

export function isNamedAsBlock(name: string): boolean {
  return NAMED_BLOCK.test(name.trim().toLowerCase());
}

/** "Rep 2", "r02", "II" and "2" are all block "2". Null for what is not named like a replicate. */
export function blockName(name: string): string | null {
  const text = name.trim().toLowerCase();
  const mark = (NAMED_BLOCK.exec(text) ?? SHORT_BLOCK.exec(text))?.[1];
  if (mark) return plainMark(mark);
  const [, container, number] = CONTAINER.exec(text) ?? [];
  return number ? `${container} ${plainMark(number)}` : null;
}

/** Without accents and punctuation. That between digits stays: clones 1-12 and 11-2 differ. */
export function looseKey(name: string): string {
  return nameKey(name)
    .normalize('NFD')
    .replace(/\p{M}|(?<!\d)\p{P}|\p{P}(?!\d)/gu, '');
}
