import { resolveArrayConnection } from '@pothos/plugin-relay';
import { ALERT_CODES } from '../services/monitor/alert.ts';
import { dismissAlert, type Monitor, monitorOf } from '../services/monitor/monitor.ts';
import { type Appointment, isMiscounted } from '../services/monitor/schedule.ts';
import type { Waiting } from '../services/review/queue.ts';
import { builder, PAGE, rowId, wordEnum } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { askedOnce, plain, plainType } from './fields.ts';
import { ObservationType } from './observation.ts';

const AlertCodeType = wordEnum('AlertCode', ALERT_CODES, 'The kinds of alert.');
const AppointmentStateType = wordEnum(
  'AppointmentState',
  ['upcoming', 'due', 'overdue', 'done'],
  "By the server's calendar.",
);

const AppointmentFilterType = wordEnum(
  'AppointmentFilter',
  ['due', 'overdue', 'miscounted'],
  'Appointments that need something done.',
);

const AlertType = plainType<Monitor['alerts'][number]>(
  'Alert',
  'Something wrong with a running trial. It lasts as long as its cause.',
)({
  key: ['String', 'What `dismissAlert` takes.'],
  code: [AlertCodeType, 'Its kind.'],
  message: ['String', 'What is wrong, and what to do.'],
  href: ['String', "The dashboard's page with the evidence."],
  dismissedBy: ['String?', 'Who has set it aside.'],
});

const AppointmentType = plainType<Appointment>(
  'Appointment',
  'One planned replicate on one assessment day.',
)({
  cultivar: ['String', "The cultivar's name.", ({ unit }) => unit.cultivar],
  isolate: ['String?', "The isolate's name.", ({ unit }) => unit.isolate],
  replicate: ['String', "The block's name.", ({ unit }) => unit.block],
  inoculated: ['String?', 'The date of its inoculation, as YYYY-MM-DD.', ({ unit }) => unit.date],
  dpi: ['Int', 'Days post inoculation.'],
  date: ['String', 'When its photo is due, as YYYY-MM-DD.'],
  state: [AppointmentStateType, 'Whether it has been photographed.'],
  imageId: ['ID?', 'A photo of it.'],
  found: ['Int', 'The number of leaves in its photos.'],
  expected: ['Int', 'The number planned, less those that were taken out.'],
});

const WaitingType = builder.objectRef<Waiting>('WaitingLeaf').implement({
  description: 'A leaf that nobody has reviewed.',
  fields: (t) => ({
    ...plain<Waiting>(t)({
      reasons: [['String'], 'Why it needs a look. Empty where nothing speaks against it.'],
    }),
    observation: t.prismaField({
      type: ObservationType,
      description: 'The leaf.',
      resolve: (query, { id }, _, { db }) =>
        db.observation.findUniqueOrThrow({ ...query, where: { id } }),
    }),
  }),
});

const inState =
  (...states: Appointment['state'][]) =>
  ({ schedule }: Monitor) =>
    schedule.filter(({ state }) => states.includes(state)).length;
const photographed = ({ ledger }: Monitor) =>
  ledger.readings.filter(({ imageId }) => imageId !== null);

const MonitorType = builder.objectRef<Monitor>('Monitor').implement({
  description: 'How a trial stands. The plan is counted in appointments: one replicate on one day.',
  fields: (t) => ({
    ...plain<Monitor>(t)({
      planned: ['Int', 'All appointments.', ({ schedule }) => schedule.length],
      done: ['Int', 'Appointments with a graded photo.', inState('done')],
      due: ['Int', 'Appointments of today that have none.', inState('due')],
      overdue: ['Int', 'Earlier appointments that have none.', inState('overdue')],
      nextDate: [
        'String?',
        'The next date after today on which photos are due.',
        ({ schedule }) =>
          schedule.flatMap(({ state, date }) => (state === 'upcoming' ? date : [])).sort()[0],
      ],
      leaves: [
        'Int',
        'Leaves in photos, over all days.',
        (monitor) => photographed(monitor).length,
      ],
      reviewed: [
        'Int',
        'Those that a person has accepted, corrected or excluded.',
        (monitor) =>
          photographed(monitor).filter(({ reviewed, exclusion }) => reviewed || exclusion?.byPerson)
            .length,
      ],
      toReview: [
        'Int',
        'Unreviewed leaves that are flagged or odd.',
        ({ queue }) => queue.filter(({ reasons }) => reasons.length).length,
      ],
      poorPhotos: [['ID'], 'Photos in which most leaves are blurred, badly lit, small or cut off.'],
      alerts: [[AlertType], 'The gravest kinds first, dismissed ones included.'],
    }),
    schedule: t.connection({
      type: AppointmentType,
      description: 'Every appointment, in the order of the layout.',
      args: { only: t.arg({ type: AppointmentFilterType }) },
      resolve: ({ schedule }, { only, ...args }) =>
        resolveArrayConnection(
          { args, ...PAGE },
          schedule.filter((own) =>
            only === 'miscounted' ? isMiscounted(own) : own.state === (only ?? own.state),
          ),
        ),
    }),
    reviewQueue: t.connection({
      type: WaitingType,
      description: 'Unreviewed leaves, the least certain and the oddest first.',
      resolve: ({ queue }, args) => resolveArrayConnection({ args, ...PAGE }, queue),
    }),
  }),
});

const monitorFor = askedOnce(monitorOf);

builder.prismaObjectField(ExperimentType, 'monitor', (t) =>
  t.field({
    type: MonitorType,
    description: 'Its progress against the plan, and its alerts.',
    resolve: ({ id }, _, context) => monitorFor(context, id),
  }),
);

builder.mutationField('dismissAlert', (t) =>
  t.field({
    type: MonitorType,
    description: 'Sets an alert aside, or reopens it.',
    args: {
      experimentId: t.arg.id({ required: true }),
      key: t.arg.string({ required: true }),
      dismissed: t.arg.boolean({ required: true, defaultValue: true }),
    },
    async resolve(_, { experimentId, key, dismissed }, context) {
      await dismissAlert(context, rowId(experimentId), key, dismissed);
      return monitorOf(context, rowId(experimentId));
    },
  }),
);
