import { blockName, UserError } from '#grading';

const FITS = {
  cultivar: (text: string) => text.trim() !== '',
  replicate: (text: string) => text.length < 20 && blockName(text) !== null,
  isolate: (text: string) => text.trim() !== '',
  day: (text: string) => /^\d{1,3}$/.test(text),
  date: (text: string) => /^\d{4}-\d\d-\d\d$/.test(text),
  side: (text: string) => /^[a-z]{3,9}$/i.test(text),
};
const ALIASES: Record<string, string> = { rep: 'replicate', block: 'replicate', dpi: 'day' };
const MAX_PARTS = 24;
const MAX_LENGTH = 300;

type Field = keyof typeof FITS;
type Part = { field: Field } | { literal: string } | 'anything';
export type Fields = Partial<Record<Field, string>>;

export function parsePattern(pattern: string): Part[] {
  const pieces = pattern
    .replace(/\.(jpe?g|png|webp|hei[cf]|tiff?)$/i, '')
    .split(/(\{[^{}]*\}|\*)/)
    .filter(Boolean);
  const parts = pieces.map((piece): Part => {
    if (piece === '*') return 'anything';
    const name = /^\{(.*)\}$/.exec(piece)?.[1]?.trim().toLowerCase();
    if (name === undefined) return { literal: piece.toLowerCase() };
    const field = Object.keys(FITS).find((known) => known === (ALIASES[name] ?? name));
    if (field) return { field: field as Field };
    throw new UserError(
      `A pattern has no ${piece}. Use ${Object.keys(FITS)
        .map((known) => `{${known}}`)
        .join(', ')} and *.`,
    );
  });
  const fields = parts.flatMap((part) =>
    typeof part === 'object' && 'field' in part ? part.field : [],
  );
  if (
    !fields.includes('cultivar') ||
    !fields.includes('replicate') ||
    new Set(fields).size < fields.length
  )
    throw new UserError('A pattern needs {cultivar} and {replicate}, and each field only once.');
  if (parts.length > MAX_PARTS || pattern.length > MAX_LENGTH)
    throw new UserError('The pattern is too long.');
  return parts;
}

/** Up to two different readings. A regular expression would pick one of them without a word. */
function readingsOf(text: string, parts: Part[]): Fields[] {
  const known = new Map<number, Fields[]>();
  const from = (at: number, step: number): Fields[] => {
    const part = parts[step];
    if (!part) return at === text.length ? [{}] : [];
    if (part !== 'anything' && 'literal' in part) {
      const end = at + part.literal.length;
      return text.slice(at, end).toLowerCase() === part.literal ? from(end, step + 1) : [];
    }
    const key = at * MAX_PARTS + step;
    if (!known.has(key)) {
      const found = new Map<string, Fields>();
      for (let end = at; end <= text.length && found.size < 2; end++) {
        const piece = text.slice(at, end);
        if (piece.endsWith('/')) break;
        const rests = from(end, step + 1);
        if (rests.length === 0 || (part !== 'anything' && !FITS[part.field](piece))) continue;
        // A number is never cut in two.
        if (/^\d\d$/.test(text.slice(end - 1, end + 1))) continue;
        for (const rest of rests) {
          const fields = part === 'anything' ? rest : { [part.field]: piece.trim(), ...rest };
          found.set(JSON.stringify(fields), fields);
        }
      }
      known.set(key, [...found.values()].slice(0, 2));
    }
    return known.get(key) ?? [];
  };
  return from(0, 0);
}

/** Reads the file's name, with as many folders before it as the pattern has. */
export function fieldsOf(path: string, pattern: string): Fields {
  const name = path
    .replace(/\.\w{3,4}$/, '')
    .split(/[/\\]/)
    .slice(-pattern.split('/').length)
    .join('/');
  const [first, second] = name.length > MAX_LENGTH ? [] : readingsOf(name, parsePattern(pattern));
  if (!first) throw new UserError(`"${name}" does not fit the pattern ${pattern}.`);
  if (!second) return first;
  const [one, other] = [first, second].map((fields) => Object.values(fields).join(', '));
  throw new UserError(`"${name}" fits the pattern in two ways: as ${one}, and as ${other}.`);
}
