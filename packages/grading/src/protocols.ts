import { type GradeLimits, LATE_BLIGHT_LIMITS } from './severity.ts';
import { UserError } from './user-error.ts';

export const TRAITS = [
  'severity',
  'raudpc',
  'lesion-diameter',
  'growth-rate',
  'infection-efficiency',
] as const;
export type Trait = (typeof TRAITS)[number];

/** Any change to a released protocol needs a new `version`: experiments keep the one they began with. */
export interface Protocol {
  name: string;
  version: number;
  title: string;
  /** Null where any plant will do, and so no diagnosis is given. */
  crop: string | null;
  diseases: string[];
  /** Set where each disease is measured separately, with a stage, and two of them have a level. */
  staged?: true;
  gradeLimits: GradeLimits;
  trait: Trait;
  /** Whether the leaflets on one stalk are measured together or each alone. */
  unit: 'leaf' | 'leaflet';
  /** Mean severities, in percent, that the controls of a sound batch stay within. */
  controls: { susceptibleAtLeast: number; resistantAtMost: number; mockAtMost: number };
  assay: {
    method: 'droplet' | 'spray';
    replicates: number;
    leaves: number;
    dpi: number | null;
    sporesPerMl: number | null;
    volumeMicrolitres: number | null;
    side: 'upper' | 'under' | null;
  };
}

const lateBlight: Protocol = {
  name: 'potato-late-blight',
  version: 1,
  title: 'Potato late blight',
  crop: 'potato',
  diseases: ['late-blight'],
  gradeLimits: LATE_BLIGHT_LIMITS,
  trait: 'severity',
  unit: 'leaf',
  controls: { susceptibleAtLeast: 10, resistantAtMost: 10, mockAtMost: 5 },
  assay: {
    method: 'droplet',
    replicates: 3,
    leaves: 6,
    dpi: 5,
    sporesPerMl: 20_000,
    volumeMicrolitres: 40,
    side: 'under',
  },
};

const unspecifiedAssay: Protocol['assay'] = {
  ...lateBlight.assay,
  dpi: null,
  sporesPerMl: null,
  volumeMicrolitres: null,
  side: null,
};

const apple: Protocol = {
  ...lateBlight,
  name: 'apple',
  title: 'Apple leaf diseases',
  crop: 'apple',
  diseases: ['scab', 'rust', 'black-rot', 'alternaria', 'grey-spot', 'brown-spot'],
  staged: true,
  gradeLimits: [0.1, 10, 25, 50, 100],
  controls: { susceptibleAtLeast: 2, resistantAtMost: 10, mockAtMost: 1 },
  assay: { ...unspecifiedAssay, method: 'spray' },
};

export const PROTOCOLS: readonly Protocol[] = [
  lateBlight,
  {
    ...lateBlight,
    name: 'potato-late-blight-droplet',
    title: 'Potato late blight, droplets on leaflets',
    trait: 'lesion-diameter',
    unit: 'leaflet',
  },
  {
    ...lateBlight,
    name: 'potato-early-blight',
    title: 'Potato early blight',
    diseases: ['early-blight'],
    controls: { susceptibleAtLeast: 5, resistantAtMost: 10, mockAtMost: 3 },
    assay: unspecifiedAssay,
  },
  apple,
  {
    ...apple,
    name: 'pear',
    title: 'Pear leaf diseases',
    crop: 'pear',
    diseases: ['slug', 'spot', 'curl', 'rust'],
  },
  {
    ...lateBlight,
    name: 'any-leaf',
    title: 'Any leaf',
    crop: null,
    diseases: [],
    controls: { susceptibleAtLeast: 5, resistantAtMost: 25, mockAtMost: 5 },
    assay: { ...unspecifiedAssay, method: 'spray' },
  },
];

export const DEFAULT_PROTOCOL = lateBlight.name;

export function protocolNamed(name: string): Protocol {
  const protocol = PROTOCOLS.find((known) => known.name === name.trim().toLowerCase());
  if (protocol) return protocol;
  const names = PROTOCOLS.map((known) => known.name).join(', ');
  throw new UserError(`There is no protocol "${name}". Choose one of: ${names}.`);
}
