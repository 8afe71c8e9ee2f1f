import { type ApiToken, type Invitation, type Person, Role } from '../generated/prisma/client.ts';
import { requireAccountAdmin, type User } from '../services/access.ts';
import { invite, openInvitations, withdrawInvitation } from '../services/accounts/invitations.ts';
import { mayChooseMembers, setMembers } from '../services/accounts/members.ts';
import { resetPassword } from '../services/accounts/passwords.ts';
import { updatePerson } from '../services/accounts/people.ts';
import { createToken, ownTokens, revokeToken, TOKEN_DAYS } from '../services/accounts/tokens.ts';
import { builder, rowId } from './builder.ts';
import { ExperimentType } from './experiment.ts';
import { iso, plainType } from './fields.ts';

const RoleType = builder.enumType(Role, {
  name: 'Role',
  description: 'A viewer reads, an editor also changes, and an admin also manages people.',
});

const MeType = plainType<User>(
  'Me',
  'Whoever is asking.',
)({
  id: ['ID?', "Null for the server's own token."],
  name: ['String', 'What history shows.'],
  role: [RoleType, 'What they may do.'],
  readOnly: ['Boolean', 'Whether this request has a read-only token.'],
});

const PersonType = plainType<Person>(
  'Person',
  'Someone with an account.',
)({
  id: ['ID', 'Their id.'],
  name: ['String', 'What history shows. No two people have the same.'],
  email: [
    'String?',
    'What they sign in with. Null except to admins and themselves.',
    ({ id, email }, { user }) => (user.role === 'ADMIN' || user.id === id ? email : null),
  ],
  role: [RoleType, 'What they may do.'],
  disabled: ['Boolean', 'They can no longer sign in.'],
});

const InvitationType = plainType<Invitation>(
  'Invitation',
  'A link that makes one account.',
)({
  id: ['ID', 'Its id.'],
  role: [RoleType, 'The role that it gives.'],
  note: ['String?', 'Whom it is meant for.'],
  expiresAt: ['String', 'ISO 8601.', ({ expiresAt }) => iso(expiresAt)],
});

const TokenType = plainType<ApiToken>(
  'ApiToken',
  'Lets a script act as its owner.',
)({
  id: ['ID', 'Its id.'],
  name: ['String', 'What it is for.'],
  readOnly: ['Boolean', 'It can change nothing.'],
  expiresAt: ['String', 'ISO 8601.', ({ expiresAt }) => iso(expiresAt)],
  lastUsedAt: ['String?', 'ISO 8601, to within an hour.', ({ lastUsedAt }) => iso(lastUsedAt)],
});

const NewPasswordType = plainType<{ email: string; password: string }>(
  'NewPassword',
  'What a person signs in with after a reset.',
)({
  email: ['String', 'Their email address.'],
  password: ['String', 'Random. It cannot be asked for again.'],
});

builder.prismaObjectFields(ExperimentType, (t) => ({
  restricted: t.exposeBoolean('restricted', {
    description: 'Whether only its members and the admins see it.',
  }),
  members: t.field({
    type: [PersonType],
    description: 'By name. Empty unless it is restricted.',
    select: { members: { include: { user: true }, orderBy: { user: { key: 'asc' } } } },
    resolve: ({ members }) => members.map(({ user }) => user),
  }),
  mayChooseMembers: t.boolean({
    description: 'Whether the caller may use `setMembers` on it.',
    resolve: (experiment, _, { user }) => mayChooseMembers(user, experiment),
  }),
}));

builder.queryFields((t) => ({
  me: t.field({ type: MeType, description: 'The caller.', resolve: (_, __, { user }) => user }),
  people: t.field({
    type: [PersonType],
    description: 'Everyone with an account, by name.',
    resolve: (_, __, { db }) => db.person.findMany({ orderBy: { key: 'asc' } }),
  }),
  invitations: t.field({
    type: [InvitationType],
    description: 'Links that can still be used, newest first. For admins who are signed in.',
    resolve: (_, __, context) => openInvitations(context),
  }),
  tokens: t.field({
    type: [TokenType],
    description: "The caller's own, newest first. A token cannot ask for them.",
    resolve: (_, __, context) => ownTokens(context),
  }),
  labChanges: t.prismaConnection({
    type: 'Change',
    description:
      'The history of people, tokens and protocols, newest first. For admins who are signed in.',
    cursor: 'id',
    resolve(query, _, __, context) {
      requireAccountAdmin(context);
      const where = { experimentId: null };
      return context.db.change.findMany({ ...query, where, orderBy: { id: 'desc' } });
    },
  }),
}));

builder.mutationFields((t) => ({
  invite: t.string({
    description:
      'Returns a link that makes one account within a week. It is a bare path unless the server has a public URL.',
    args: {
      role: t.arg({ type: RoleType, required: true }),
      note: t.arg.string({ description: 'Whom it is meant for.' }),
    },
    resolve: (_, { role, note }, context) => invite(context, role, note),
  }),
  withdrawInvitation: t.field({
    type: InvitationType,
    description: 'Makes a link useless.',
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => withdrawInvitation(context, rowId(id)),
  }),
  updatePerson: t.field({
    type: PersonType,
    description: 'Changes what is given. Disabling someone also revokes their tokens.',
    args: {
      id: t.arg.id({ required: true }),
      role: t.arg({ type: RoleType }),
      disabled: t.arg.boolean(),
    },
    resolve: (_, { id, ...change }, context) => updatePerson(context, id, change),
  }),
  resetPassword: t.field({
    type: NewPasswordType,
    description: 'Gives a person a random password, and signs them out everywhere.',
    args: { person: t.arg.string({ required: true, description: 'Their email or name.' }) },
    resolve: (_, { person }, context) => resetPassword(context, person),
  }),
  createToken: t.string({
    description:
      'Returns a new API token, which cannot be asked for again. A token cannot do this.',
    args: {
      name: t.arg.string({ required: true, description: 'What it is for.' }),
      readOnly: t.arg.boolean({ required: true, defaultValue: true }),
      days: t.arg.int({
        required: true,
        defaultValue: TOKEN_DAYS.usual,
        description: `Days until it expires, up to ${TOKEN_DAYS.most}.`,
      }),
    },
    resolve: (_, request, context) => createToken(context, request),
  }),
  revokeToken: t.field({
    type: TokenType,
    description: "Ends one of the caller's tokens at once.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => revokeToken(context, rowId(id)),
  }),
  setMembers: t.field({
    type: ExperimentType,
    description:
      'Limits an experiment to some people and the admins. For admins, and the editor who created it.',
    args: {
      experimentId: t.arg.id({ required: true }),
      personIds: t.arg.idList({ description: 'Null opens it to everyone with an account.' }),
    },
    resolve: (_, { experimentId, personIds }, context) =>
      setMembers(context, rowId(experimentId), personIds ?? null),
  }),
}));
