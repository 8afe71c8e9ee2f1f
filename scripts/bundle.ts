import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    main: 'apps/cli/src/main.ts',
    'database-worker': 'apps/api/src/db/embedded-worker.ts',
    'analysis-worker': 'apps/api/src/analysis/worker.ts',
    'inference-worker': 'packages/inference/src/pool/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  sourcemap: true,
});
