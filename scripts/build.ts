import { execSync } from 'node:child_process';

const STEPS = [
  'prisma generate',
  'tsx scripts/bundle.ts',
  'gql.tada generate output --tsconfig apps/web/tsconfig.json',
  'next build apps/web',
];

// Prisma and Next.js report usage unless told not to.
const env = { ...process.env, CHECKPOINT_DISABLE: '1', NEXT_TELEMETRY_DISABLED: '1' };
for (const step of STEPS) execSync(step, { stdio: 'inherit', env });
