import { resolveArrayConnection } from '@pothos/plugin-relay';
import { FLAGS, type Flag, type Protocol, TRAITS } from '#grading';
import type { Isolate } from '../generated/prisma/client.ts';
import { currentProtocols, defineProtocol, isShipped } from '../services/catalogue.ts';
import { readsSites } from '../services/review/scores.ts';
import { builder, PAGE, wordEnum } from './builder.ts';
import { maybe, plain, plainType } from './fields.ts';

export const TraitType = wordEnum('Trait', TRAITS, 'What cultivars are compared by.');
const UnitType = wordEnum(
  'MeasuredUnit',
  ['leaf', 'leaflet'],
  'Whether leaflets on one stalk are measured as one.',
);
const MethodType = wordEnum(
  'InoculationMethod',
  ['droplet', 'spray'],
  'How the inoculum is applied.',
);
const AssaySideType = wordEnum(
  'AssaySide',
  ['upper', 'under'],
  'The side that is inoculated and photographed.',
);

const SAYS = {
  gradeLimits: 'The highest severity, in percent, of each grade from 0. The last is 100.',
  trait: 'What cultivars are compared by, unless another is asked for.',
  unit: 'What is measured as one.',
  susceptibleAtLeast: 'The mean severity, in percent, that the susceptible check must reach.',
  resistantAtMost: "The limit on the resistant check's mean severity, in percent.",
  mockAtMost: "The limit on the mock's mean severity, in percent.",
  method: 'How the inoculum is applied.',
  replicates: 'The usual number of replicates.',
  leaves: 'The usual number of leaves in a replicate.',
  dpi: 'The usual day of assessment, in days post inoculation.',
  sporesPerMl: 'The dose, in spores a millilitre.',
  volumeMicrolitres: "A droplet's volume, in microlitres.",
  side: 'The side that is inoculated and photographed.',
};

export const ProtocolType = plainType<Protocol>(
  'Protocol',
  'How an assay is run and graded.',
)({
  name: ['String', 'What commands and `createExperiment` call it.'],
  version: ['Int', 'An experiment keeps the version that it began with.'],
  title: ['String', 'What people call it.'],
  own: ['Boolean', 'Whether this lab defined it.', (protocol) => !isShipped(protocol)],
  crop: ['String?', 'Null where any plant will do.'],
  diseases: [['String'], 'The diseases that it measures.'],
  unit: [UnitType, SAYS.unit],
  trait: [TraitType, SAYS.trait],
  readsSites: ['Boolean', 'Whether the reaction at each droplet is reviewed.', readsSites],
  gradeLimits: [['Float'], SAYS.gradeLimits],
  susceptibleAtLeast: [
    'Float',
    SAYS.susceptibleAtLeast,
    ({ controls }) => controls.susceptibleAtLeast,
  ],
  resistantAtMost: ['Float', SAYS.resistantAtMost, ({ controls }) => controls.resistantAtMost],
  mockAtMost: ['Float', SAYS.mockAtMost, ({ controls }) => controls.mockAtMost],
  method: [MethodType, SAYS.method, ({ assay }) => assay.method],
  replicates: ['Int', SAYS.replicates, ({ assay }) => assay.replicates],
  leaves: ['Int', SAYS.leaves, ({ assay }) => assay.leaves],
  dpi: ['Int?', SAYS.dpi, ({ assay }) => assay.dpi],
  sporesPerMl: ['Float?', SAYS.sporesPerMl, ({ assay }) => assay.sporesPerMl],
  volumeMicrolitres: ['Float?', SAYS.volumeMicrolitres, ({ assay }) => assay.volumeMicrolitres],
  side: [maybe(AssaySideType), SAYS.side, ({ assay }) => assay.side],
});

const ProtocolInputType = builder.inputType('ProtocolInput', {
  description: 'What is left out is taken from the protocol that it is based on.',
  fields: (t) => ({
    title: t.string({
      required: true,
      description: 'A title that is used again makes a new version.',
    }),
    basedOn: t.string({
      required: true,
      description: 'The name of the protocol that gives its crop.',
    }),
    diseases: t.stringList({
      description: 'With two or more, each is measured separately, once the model is taught them.',
    }),
    gradeLimits: t.floatList({ description: SAYS.gradeLimits }),
    trait: t.field({ type: TraitType, description: SAYS.trait }),
    unit: t.field({ type: UnitType, description: SAYS.unit }),
    susceptibleAtLeast: t.float({ description: SAYS.susceptibleAtLeast }),
    resistantAtMost: t.float({ description: SAYS.resistantAtMost }),
    mockAtMost: t.float({ description: SAYS.mockAtMost }),
    method: t.field({ type: MethodType, description: SAYS.method }),
    replicates: t.int({ description: SAYS.replicates }),
    leaves: t.int({ description: SAYS.leaves }),
    dpi: t.int({ description: SAYS.dpi }),
    sporesPerMl: t.float({ description: SAYS.sporesPerMl }),
    volumeMicrolitres: t.float({ description: SAYS.volumeMicrolitres }),
    side: t.field({ type: AssaySideType, description: SAYS.side }),
  }),
});

export const FlagType = plainType<{ name: Flag }>(
  'Flag',
  'A reason to look at a leaf before trusting its numbers.',
)({
  name: ['String', 'Stable, unlike the meaning.'],
  meaning: ['String', 'A sentence for people.', ({ name }) => FLAGS[name]],
});

builder.prismaObject('Isolate', {
  description: 'A strain of the pathogen, shared by all experiments.',
  fields: (t) =>
    plain<Isolate>(t)({
      id: ['ID', 'Its id.'],
      name: ['String', 'As it was first spelled.'],
      mock: ['Boolean', 'A water control, which comparisons leave out.'],
    }),
});

builder.queryField('protocols', (t) =>
  t.connection({
    type: ProtocolType,
    description:
      "The protocols that a new experiment may follow: those shipped, then the lab's own.",
    resolve: async (_, args, { db }) =>
      resolveArrayConnection({ args, ...PAGE }, await currentProtocols(db)),
  }),
);

builder.mutationField('defineProtocol', (t) =>
  t.field({
    type: ProtocolType,
    description: "Adds a lab's own protocol, or a new version of one.",
    args: { protocol: t.arg({ type: ProtocolInputType, required: true }) },
    resolve: (_, { protocol }, context) => defineProtocol(context, protocol),
  }),
);
