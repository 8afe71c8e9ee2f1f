import { checkGradeLimits, PROTOCOLS, type Protocol, UserError } from '#grading';
import { checkDiseaseNames, MAX_DISEASES } from '#inference';
import type { Transaction } from '../db/database.ts';
import type { Prisma } from '../generated/prisma/client.ts';
import { requireRole } from './access.ts';
import type { Context } from './context.ts';
import { Journal } from './journal.ts';
import { checkedDay, cleanText, wholeNumber } from './names.ts';

const MAX_GRADES = 20;

export function protocolOf(row: { definition: Prisma.JsonValue }): Protocol {
  return row.definition as unknown as Protocol;
}

export async function installProtocols(db: Transaction, protocols = PROTOCOLS): Promise<void> {
  await db.protocol.createMany({
    data: protocols.map((protocol) => ({
      name: protocol.name,
      version: protocol.version,
      definition: { ...protocol },
    })),
    skipDuplicates: true,
  });
}

export function isShipped({ name }: Pick<Protocol, 'name'>): boolean {
  return PROTOCOLS.some((shipped) => shipped.name === name);
}

/** The shipped protocols, then the lab's own, each in its latest version. */
export async function currentProtocols(db: Transaction): Promise<Protocol[]> {
  const rows = await db.protocol.findMany({
    distinct: 'name',
    orderBy: [{ name: 'asc' }, { version: 'desc' }],
  });
  return [...PROTOCOLS, ...rows.filter((row) => !isShipped(row)).map(protocolOf)];
}

export async function currentProtocol(db: Transaction, name: string): Promise<Protocol> {
  const all = await currentProtocols(db);
  const protocol = all.find((known) => known.name === name.trim().toLowerCase());
  if (protocol) return protocol;
  throw new UserError(
    `There is no protocol "${name}". Choose one of: ${all.map((known) => known.name).join(', ')}.`,
  );
}

type Optional<Values> = { [Name in keyof Values]?: Values[Name] | null };

export interface ProtocolInput
  extends Optional<
    Pick<Protocol, 'diseases' | 'gradeLimits' | 'trait' | 'unit'> &
      Protocol['controls'] &
      Protocol['assay']
  > {
  title: string;
  /** Gives the crop, and whatever is left out. */
  basedOn: string;
}

function overridden<Values extends object>(values: Values, input: object): Values {
  const given = Object.entries(input).filter(([name, value]) => name in values && value != null);
  return { ...values, ...Object.fromEntries(given) };
}

export function checkProtocol({ diseases, gradeLimits, controls, assay }: Protocol): void {
  wholeNumber(diseases.length, 'number of diseases', 0, MAX_DISEASES);
  checkDiseaseNames(diseases);
  checkGradeLimits(gradeLimits);
  wholeNumber(gradeLimits.length, 'number of grades', 2, MAX_GRADES);
  if (!Object.values(controls).every((limit) => limit >= 0 && limit <= 100))
    throw new UserError("The controls' limits lie between 0 and 100%.");
  if ((assay.sporesPerMl ?? 0) < 0 || (assay.volumeMicrolitres ?? 0) < 0)
    throw new UserError('The dose and the volume cannot be negative.');
  wholeNumber(assay.replicates, 'number of replicates', 1, 50);
  wholeNumber(assay.leaves, 'number of leaves', 1, 200);
  checkedDay(assay.dpi ?? 0);
}

/** A title that is used again makes a new version. Experiments keep the one they began with. */
export async function defineProtocol(context: Context, input: ProtocolInput): Promise<Protocol> {
  requireRole(context, 'EDITOR');
  const title = cleanText(input.title, 'title', 80);
  // The prefix keeps a lab's names clear of those that later releases ship.
  const name = `lab-${
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-') ?? 'protocol'
  }`;
  return context.db.$transaction(async (db) => {
    await db.$executeRaw`LOCK "Protocol" IN SHARE ROW EXCLUSIVE MODE`;
    const base = await currentProtocol(db, input.basedOn);
    const protocol: Protocol = {
      ...overridden(base, input),
      name,
      title,
      version: 1 + (await db.protocol.count({ where: { name } })),
      controls: overridden(base.controls, input),
      assay: overridden(base.assay, input),
    };
    if (protocol.diseases.length > 1) protocol.staged = true;
    checkProtocol(protocol);
    await installProtocols(db, [protocol]);
    await new Journal(db, context.user, null).record(
      `Defined protocol ${title}, version ${protocol.version}`,
    );
    return protocol;
  });
}
